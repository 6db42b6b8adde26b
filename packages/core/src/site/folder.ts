import { mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { INDEX_NAME, indexPage, REPLAY_NAME, readIndex, type SiteEntry } from '@vibe-replay/export/site';
import { cannotWrite, UserError } from '@vibe-replay/model';
import { causeOf, entriesOf, type Host, ownFiles, sha256, statOf, withLock } from '@vibe-replay/platform';
import type { Site } from './page.ts';

const OTHER_PLACE = 'Choose another folder with -o.';

/** Makes the folder if need be, and gives the entries of its index whose replays are still there. */
export function entriesIn(folder: string): Map<string, SiteEntry> {
  const index = join(folder, INDEX_NAME);
  if (statOf(folder)?.isDirectory() === false) throw cannotWrite(folder, 'it is not a folder', ` ${OTHER_PLACE}`);
  try {
    mkdirSync(folder, { recursive: true });
    const stat = statOf(index);
    const page = stat?.isFile() ? readFileSync(index, 'utf8') : '';
    const entries = stat ? readIndex(page, index, OTHER_PLACE) : [];
    return new Map(entries.filter(({ file }) => statOf(join(folder, file))).map((entry) => [entry.file, entry]));
  } catch (error) {
    throw error instanceof UserError ? error : cannotWrite(index, causeOf(error), ` ${OTHER_PLACE}`);
  }
}

/** The site in a folder. Its replays count whether or not the index lists them. */
export const siteIn = (folder: string, write: Site['write']): Site => ({
  files: entriesOf(folder)
    .map((path) => basename(path))
    .filter((name) => REPLAY_NAME.test(name)),
  copyOf: (file) => (statOf(join(folder, file)) ? join(folder, file) : null),
  write,
});

/** Adds to the index as it is now, since another run can have written it meanwhile. Gives all that it lists. */
export function addToIndex(
  folder: string,
  site: Site,
  added: SiteEntry[],
  host: Host,
  isPrivate: boolean,
): Promise<SiteEntry[]> {
  const write = async (): Promise<SiteEntry[]> => {
    const entries = entriesIn(folder);
    for (const entry of added) entries.set(entry.file, entry);
    await site.write(INDEX_NAME, [indexPage(entries.values())], isPrivate);
    return [...entries.values()];
  };
  const lock = join(ownFiles(host).cache, 'site-lock', sha256(realpathSync(folder)).slice(0, 16));
  // A read-only home has no room for the lock. Any other failure happens again, and is reported.
  return withLock(lock, write).catch(write);
}
