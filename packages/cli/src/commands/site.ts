import { mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { causeOf, findSessions, type Listing, ownFiles, readHead, statOf } from '@vibe-replay/discovery';
import { HEAD_BYTES, INDEX_NAME, indexPage, obstacleIn, readIndex, type SiteEntry } from '@vibe-replay/export/site';
import { type MaskCounts, messageOf, plural, UserError } from '@vibe-replay/model';
import { addCounts, describeMasked } from '@vibe-replay/privacy';
import { sha256, withLock } from '@vibe-replay/storage';
import { choose } from '../choose.ts';
import { host } from '../host.ts';
import { warnOfFailures } from '../listing-text.ts';
import { type SessionOptions, toFilters } from '../options.ts';
import { chooseAll, namesSessions, passphraseFor } from '../prepare.ts';
import { toSelection } from '../selection.ts';
import { pagesOf, writePage } from '../site-replays.ts';
import { cannotWrite, isStdout, targetFile } from '../target.ts';
import { EXIT, fail, progress, say, UsageError, warn } from '../terminal.ts';
import { writeFile } from '../write-output.ts';

async function chooseForSite(args: string[], options: SessionOptions): Promise<Listing[]> {
  if (namesSessions(args, options)) return chooseAll(args, options);
  // Checked once, rather than failing for every session.
  toSelection(options);
  const filters = await toFilters(options, host);
  const catalogue = await findSessions(host, filters, progress);
  // Asking for the latest of none explains why there are none.
  if (!catalogue.listings.length) return choose('latest', filters);
  warnOfFailures(catalogue);
  return catalogue.listings;
}

/** Makes the folder if need be, and gives the entries of its index whose replays are still there. */
function openSite(folder: string): Map<string, SiteEntry> {
  const index = join(folder, INDEX_NAME);
  if (statOf(folder)?.isDirectory() === false) throw cannotWrite(folder, 'it is not a folder');
  try {
    mkdirSync(folder, { recursive: true });
    const stat = statOf(index);
    const page = stat?.isFile() ? readFileSync(index, 'utf8') : '';
    const entries = stat ? readIndex(page, index, 'Choose another folder with -o.') : [];
    return new Map(entries.filter(({ file }) => statOf(join(folder, file))).map((entry) => [entry.file, entry]));
  } catch (error) {
    throw error instanceof UserError ? error : cannotWrite(index, causeOf(error));
  }
}

/** Adds to the index as it is now, since another run can have written it meanwhile. Gives all that it lists. */
function addToIndex(folder: string, added: SiteEntry[]): Promise<SiteEntry[]> {
  const write = async (): Promise<SiteEntry[]> => {
    const entries = openSite(folder);
    for (const entry of added) entries.set(entry.file, entry);
    await writeFile(join(folder, INDEX_NAME), [indexPage(entries.values())]);
    return [...entries.values()];
  };
  const lock = join(ownFiles(host).cache, 'site-lock', sha256(realpathSync(folder)).slice(0, 16));
  // A read-only home has no room for the lock. Any other failure happens again, and is reported.
  return withLock(lock, write).catch(write);
}

function checkReplaceable(path: string): void {
  const stat = statOf(path);
  const obstacle = stat && obstacleIn(stat.isFile() ? readHead(path, HEAD_BYTES).toString() : '');
  if (obstacle) throw new UserError(`${path} ${obstacle}, and is left as it is. Move it away to replace it.`);
}

export async function exportSite(args: string[], options: SessionOptions): Promise<void> {
  const folder = options.output ?? 'site';
  if (!folder || isStdout(folder)) throw new UsageError('A site is a folder. Name one with -o.');
  const listings = await chooseForSite(args, options);
  const passphrase = await passphraseFor(options);
  const before = openSite(folder);
  const added: SiteEntry[] = [];
  const pages = pagesOf(listings, options);
  const masked: (MaskCounts | null)[] = [];
  for (const page of pages) {
    const path = join(folder, page.file);
    const name = `Session ${page.listings[0]?.id}`;
    try {
      checkReplaceable(path);
      const { entry, session } = await writePage(page, await targetFile(path, page.file, page.listings), passphrase);
      const earlier = before.get(entry.file);
      added.push(entry);
      masked.push(session.masked);
      // At once, so that an interrupted run leaves no title beside an encrypted replay.
      if (earlier?.about && !entry.about) await addToIndex(folder, added);
      if (earlier?.about === null && entry.about) warn(`${path} was encrypted, and no longer is.`);
      if (session.warnings.length) warn(`${name} has ${plural(session.warnings.length, 'warning')}: see ${path}.`);
      if (options.encrypt) say(`${name}: ${path}`);
    } catch (error) {
      fail(`${name} was not written: ${messageOf(error)}`);
      process.exitCode = EXIT.failure;
    }
  }
  if (!masked.length) return;
  const entries = await addToIndex(folder, added);
  if (options.redact === false) warn('Nothing was masked: the output may hold secrets.');
  else say(describeMasked(addCounts(masked)));
  if (options.withFiles) say('The whole of each edited file is included.');
  const plain = entries.filter(({ about }) => about).length;
  if (options.encrypt && plain) warn(`The site also has ${plural(plain, 'replay')} without a passphrase.`);
  const failed = pages.length > masked.length ? `; ${pages.length - masked.length} failed` : '';
  say(
    `Wrote ${plural(masked.length, 'replay')}${failed}. ${join(folder, INDEX_NAME)} lists ${entries.length}.`,
    'green',
  );
}
