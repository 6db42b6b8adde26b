import { messageOf } from '@vibe-replay/model';
import { render } from 'preact';
import { embeddedReplay, isLocked, refuseNewerFormat } from './data/embedded.ts';
import type { ReplayData } from './data/replay-data.ts';
import { Unlock } from './share/unlock.tsx';
import { App } from './shell/app.tsx';
import { followLinks } from './shell/route.ts';
import { restoreTheme } from './shell/theme.ts';
import './styles.ts';

async function start(root: HTMLElement): Promise<void> {
  // The summary for readers without JavaScript comes back if the replay cannot be opened.
  const summary = root.firstElementChild;
  // A page that a browser saved holds all that the viewer had drawn.
  root.replaceChildren();
  try {
    refuseNewerFormat();
    const show = (replay: ReplayData): void => render(<App replay={replay} />, root);
    if (isLocked()) render(<Unlock onOpen={show} />, root);
    else show(await embeddedReplay());
  } catch (error) {
    summary?.lastElementChild?.replaceChildren(`This replay cannot be opened. ${messageOf(error)}`);
    root.replaceChildren(summary ?? '');
  }
}

restoreTheme();
followLinks();
const root = document.getElementById('app');
if (root) start(root);
