import { startDashboard } from '@vibe-replay/dashboard';
import { ASSETS, host } from '../../host.ts';
import { LIBRARY_OPTIONS } from '../../library.ts';
import { openInBrowser } from '../../terminal/browser.ts';
import { isInteractive, print, say } from '../../terminal/terminal.ts';

/** Ctrl-C is left to its default, which ends the process even in the middle of a long read. An interrupted write leaves the caches usable. */
export async function serve({ port, open }: { port?: number; open: boolean }): Promise<void> {
  const options = { host, port, assets: ASSETS, library: LIBRARY_OPTIONS };
  const { address, movedFrom, indexAll } = await startDashboard(options);
  if (movedFrom) say(`Port ${movedFrom} is taken, so this uses ${new URL(address).port}.`);
  print(address);
  say('The dashboard is at this address, on this machine only. Press Ctrl-C to stop it.', 'dim');
  if (open && isInteractive()) await openInBrowser(address);
  await indexAll();
}
