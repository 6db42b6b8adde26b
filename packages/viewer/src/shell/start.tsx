import { messageOf } from '@vibe-replay/model';
import { type JSX, render } from 'preact';
import { embeddedReplay, isLocked, refuseNewerFormat } from '../data/embedded.ts';
import type { ReplayData } from '../data/replay-data.ts';
import { Unlock } from '../share/unlock.tsx';
import { followLinks } from './route.ts';
import { restoreTheme } from './theme.ts';

/** Opens the file that this script is in, after asking for its passphrase if it has one, and draws it. */
export async function start(draw: (replay: ReplayData) => JSX.Element): Promise<void> {
  restoreTheme();
  followLinks();
  const root = document.getElementById('app');
  if (!root) return;
  // The summary for readers without JavaScript comes back if the replay cannot be opened.
  const summary = root.firstElementChild;
  // A page that a browser saved holds all that the viewer had drawn.
  root.replaceChildren();
  try {
    refuseNewerFormat();
    const show = (replay: ReplayData): void => render(draw(replay), root);
    if (isLocked()) render(<Unlock onOpen={show} />, root);
    else show(await embeddedReplay());
  } catch (error) {
    summary?.lastElementChild?.replaceChildren(`This replay cannot be opened. ${messageOf(error)}`);
    root.replaceChildren(summary ?? '');
  }
}
