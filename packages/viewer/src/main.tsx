import { App } from './shell/app.tsx';
import { start } from './shell/start.tsx';
import './styles.ts';

start((replay) => <App replay={replay} />);
