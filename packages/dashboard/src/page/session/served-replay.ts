import { signal } from '@preact/signals';
import { messageOf } from '@vibe-replay/model';
import type { ReplayData } from '@vibe-replay/viewer/data/replay-data.ts';
import type { Opened } from '../../api.ts';
import { queryOf } from '../address.ts';
import { paced } from '../paced.ts';
import { ask, request, revision, status } from '../server.ts';

/** Why the last change could not be shown. */
export const lagging = signal<string | null>(null);

/** What the Share panel saves must be what it showed, so a session stands still behind a dialog. */
async function dialogsClosed(): Promise<void> {
  const dialog = document.querySelector('dialog[open]');
  if (dialog) await new Promise((resolve) => dialog.addEventListener('close', resolve, { once: true }));
}

export async function servedReplay(session: string): Promise<ReplayData> {
  const open = (): Promise<Opened> => ask('session', queryOf({ session }));
  let opened = await open();
  return {
    isServed: true,
    get manifest() {
      return opened.manifest;
    },
    part: async (name) => (await request('part', queryOf({ session, name }))).text(),
    offlineViewer: () => ask('viewer'),
    follow(show) {
      const update = paced(async () => {
        await dialogsClosed();
        if (!revision.value || (revision.value === opened.revision && !lagging.value)) return;
        try {
          const next = await open();
          await dialogsClosed();
          opened = next;
          await show();
          lagging.value = null;
        } catch (error) {
          lagging.value = `The newest steps cannot be shown. ${messageOf(error)}`;
        }
      });
      // A server that is back says the same revision again, which is the moment to make up for a failure.
      return status.subscribe(update);
    },
  };
}
