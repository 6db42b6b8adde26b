import { messageOf } from '@vibe-replay/model';
import { render } from 'preact';
import { embeddedReplay } from './data/embedded.ts';
import { App } from './shell/app.tsx';
import { followLinks } from './shell/route.ts';
import { restoreTheme } from './shell/theme.ts';
import './shell/theme.css';
import './shell/shell.css';
import './text/text.css';
import './steps/steps.css';
import './replay/replay.css';
import './search/search.css';
import './overview/overview.css';
import './changes/changes.css';
import './insights/insights.css';
import './print/print.css';

async function start(root: HTMLElement): Promise<void> {
  // The summary for readers without JavaScript comes back if the replay cannot be opened.
  const summary = root.firstElementChild;
  summary?.remove();
  try {
    render(<App replay={await embeddedReplay()} />, root);
  } catch (error) {
    summary?.lastElementChild?.replaceChildren(`This replay cannot be opened. ${messageOf(error)}`);
    root.replaceChildren(summary ?? '');
  }
}

restoreTheme();
followLinks();
const root = document.getElementById('app');
if (root) start(root);
