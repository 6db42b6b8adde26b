import { start } from '../shell/start.tsx';
import { ReviewApp } from './review-page.tsx';
import '../styles.ts';
import './review.css';
import './changes/diff.css';
import './changes/conversation.css';

start((replay) => <ReviewApp replay={replay} />);
