import { isEncrypted, type Listing, openFile } from '@vibe-replay/discovery';
import { FORMATS } from '@vibe-replay/export';
import { entryOf, HEAD_BYTES, obstacleIn, replayName, type SiteEntry } from '@vibe-replay/export/site';
import { Cancelled, flatten, grouped, type Session, UsageError, UserError } from '@vibe-replay/model';
import { type Host, readHead, statOf } from '@vibe-replay/platform';
import type { Disclosed } from '@vibe-replay/privacy';
import { load, type PrepareOptions, withPassphrase } from '../prepare.ts';
import type { FoundReview } from '../review/find.ts';

/** Where replays are kept: a folder, or a branch with a folder for what is to be pushed. */
export interface Site {
  /** The names of the replays that are there. */
  files: string[];
  /** Where the replay of this name can be read, if there is one. */
  copyOf(file: string): string | null;
  write(file: string, pieces: AsyncIterable<string> | Iterable<string>, isPrivate: boolean): Promise<void>;
}

export interface SiteOptions extends PrepareOptions {
  /** The folder that holds the built viewer. */
  assets: string;
  /** Encrypts every replay that is written. */
  passphrase?: string;
  /** Replaces a copy even with one that shows what it hides. */
  shareMore?: boolean;
  /** Writes a plain replay even where the input or the copy is encrypted. */
  decrypt?: boolean;
  /** Also reports what was masked in each session, and what may have been missed. */
  audits?: boolean;
}

/** One replay of a site, yet to be written. */
export interface Page {
  file: string;
  /** Copies of one session, whose comments are merged. */
  listings: Listing[];
  /** Set where the page is a review. Its sessions are then not among `listings`. */
  review?: FoundReview;
}

export const pageOfReview = (found: FoundReview): Page => ({
  file: replayName({ source: 'review', id: `${found.review.base}..${found.review.head}` }),
  listings: [],
  review: found,
});

export function pagesOf(listings: Listing[]): Page[] {
  return [...grouped(listings, replayName)].map(([file, copies]) => ({ file, listings: copies }));
}

/** The passphrase to write a page with. An encrypted input keeps its own. */
export async function passphraseOf(page: Page, host: Host, options: SiteOptions): Promise<string | undefined> {
  if (options.passphrase !== undefined || options.decrypt) return options.passphrase;
  const inputs = page.review?.paths ?? page.listings.flatMap(({ bundled, path }) => (bundled ? path : []));
  const locked = inputs.find(isEncrypted);
  if (!locked) return undefined;
  if (!host.passphrase) throw new UserError(`${locked} is encrypted.`);
  return host.passphrase(locked);
}

export function checkReplaceable(path: string): void {
  const obstacle = obstacleIn(statOf(path)?.isFile() ? readHead(path, HEAD_BYTES).toString() : '');
  if (obstacle) throw new UserError(`${path} ${obstacle}, and is left as it is. Move it away to replace it.`);
}

/** The session that a site's file is named for. Null if the file does not hold it, or cannot be opened. */
export async function readCopy(file: string, path: string, host: Host, passphrase?: string): Promise<Session | null> {
  try {
    const listing = (await openFile(path, withPassphrase(host, passphrase))).find((each) => replayName(each) === file);
    return listing ? await load(listing) : null;
  } catch (error) {
    if (error instanceof UserError && !(error instanceof Cancelled) && !(error instanceof UsageError)) return null;
    throw error;
  }
}

export async function writePage(
  site: Site,
  file: string,
  sessions: [Disclosed, ...Disclosed[]],
  { assets, passphrase, progress }: SiteOptions,
): Promise<SiteEntry> {
  const [session] = sessions;
  progress?.start('Writing', flatten(session.events).length);
  const pieces = FORMATS.html.write(sessions, { assets, passphrase, onEvents: progress?.advance });
  await site.write(file, pieces, !session.masked);
  return entryOf(file, session, passphrase !== undefined);
}
