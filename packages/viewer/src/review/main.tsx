import { start } from '../shell/start.tsx';
import { ReviewPage } from './review-page.tsx';
import '../styles.ts';

start((replay) => <ReviewPage replay={replay} />);
