import type { Listing } from '@vibe-replay/discovery';
import { FORMATS } from '@vibe-replay/export';
import { entryOf, replayName, type SiteEntry } from '@vibe-replay/export/site';
import { flatten, type Session } from '@vibe-replay/model';
import { ASSETS } from './host.ts';
import type { SessionOptions } from './options.ts';
import { prepare } from './prepare.ts';
import { progress } from './terminal.ts';
import { writeFile } from './write-output.ts';

/** One replay of a site, yet to be written. */
export interface Page {
  file: string;
  /** Copies of one session, whose comments are merged. */
  listings: Listing[];
  options: SessionOptions;
}

export function pagesOf(listings: Listing[], options: SessionOptions): Page[] {
  const pages = new Map<string, Page>();
  for (const listing of listings) {
    const file = replayName(listing);
    // As in every format, --title names the first session only.
    const page = pages.get(file) ?? {
      file,
      listings: [],
      options: pages.size ? { ...options, title: undefined } : options,
    };
    page.listings.push(listing);
    pages.set(file, page);
  }
  return [...pages.values()];
}

export async function writePage(
  { file, listings, options }: Page,
  path: string,
  passphrase: string | undefined,
): Promise<{ entry: SiteEntry; session: Session }> {
  const sessions = await prepare(listings, options);
  const session = sessions[0] as Session;
  const entry = entryOf(file, session, passphrase !== undefined);
  progress.start('Writing', flatten(session.events).length);
  await writeFile(path, FORMATS.html.write(sessions, { assets: ASSETS, passphrase, onEvents: progress.advance }));
  return { entry, session };
}
