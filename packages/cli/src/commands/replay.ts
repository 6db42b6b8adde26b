import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Listing, statOf } from '@vibe-replay/discovery';
import { demoSession, NothingFound } from '../choose.ts';
import type { SessionOptions } from '../options.ts';
import { chooseAll } from '../prepare.ts';
import { isInteractive, say } from '../terminal.ts';
import { writeSessions } from './export.ts';

async function chooseOrDemo(session: string | undefined, options: SessionOptions): Promise<Listing[]> {
  try {
    return await chooseAll(session === undefined ? [] : [session], options);
  } catch (error) {
    const { source, provider, project, since, until } = options;
    const isBare = [session, options.session, source, provider, project, since, until].every((it) => it === undefined);
    if (!(error instanceof NothingFound && isBare)) throw error;
    say(`${error.message}\nReplaying the bundled demo instead. "vibe-replay doctor" has the details.\n`);
    return demoSession();
  }
}

async function openInBrowser(path: string): Promise<void> {
  const url = pathToFileURL(resolve(path)).href;
  // The address is printed first, since a machine without a desktop fails to open it in silence.
  say(`Opening ${url}`, 'dim');
  const { default: open } = await import('open');
  await open(url).catch(() => say('No browser could be started. Open the file yourself.'));
}

export async function replay(session: string | undefined, options: SessionOptions & { open: boolean }): Promise<void> {
  const path = await writeSessions(await chooseOrDemo(session, options), 'html', options);
  if (path && options.open && isInteractive() && statOf(path)?.isFile()) await openInBrowser(path);
}
