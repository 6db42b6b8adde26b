import { resolve } from 'node:path';
import { type Catalogue, findsOf } from '@vibe-replay/catalogue';
import { type Found, type Listing, sessionKey } from '@vibe-replay/discovery';
import { Library } from '@vibe-replay/history';
import { plural } from '@vibe-replay/model';
import { isSqliteFile } from '@vibe-replay/platform';
import { COMMAND, host } from '../../host.ts';
import { progress } from '../../terminal/terminal.ts';

export interface Examined extends Found {
  /** Sessions of which some was read and some could not be. */
  partlyRead?: { path: string; reason: string }[];
}

/** A search passes over a sub-agent's file, which is then read with its parent. */
async function dropThoseRead(found: Found): Promise<void> {
  if (found.skipped.every(({ failed }) => failed)) return;
  const read = new Set<string>();
  for (const listing of found.listings.filter(({ path, archived }) => !archived && !isSqliteFile(path)))
    for (const { path } of await listing.parts().catch(() => [])) read.add(resolve(path));
  found.skipped = found.skipped.filter(({ path, failed }) => failed || !read.has(resolve(path)));
}

/** Listing only glances at a file. This reads each session as `stats` does, and puts right what the search reported. */
export async function addWhatReadingShows(catalogue: Catalogue, canRead: boolean): Promise<void> {
  const finds: Examined[] = findsOf(catalogue);
  for (const found of finds) {
    await dropThoseRead(found);
    found.partlyRead = [];
  }
  if (!canRead) return;
  const library = await Library.open(host, { workerScript: COMMAND, progress });
  const ledgers = await library.facts('ledger', library.listings);
  const placeOf = ({ path }: Listing): Examined | undefined =>
    finds.find(({ listings }) => listings.some((listing) => listing.path === path));
  for (const listing of library.listings) {
    const { path, id } = listing;
    const inWords = (text: string): string =>
      `session ${id}: ${text.split('\n')[0]?.replace(`${path} `, 'the file ').replace(/\.$/, '')}`;
    const failure = library.failed.get(sessionKey(listing));
    const [warning, ...more] = ledgers.get(listing)?.warnings ?? [];
    const rest = more.length ? ` (and ${plural(more.length, 'more warning')})` : '';
    if (failure) placeOf(listing)?.skipped.push({ path, reason: inWords(failure), failed: true });
    else if (warning) placeOf(listing)?.partlyRead?.push({ path, reason: inWords(warning) + rest });
  }
}
