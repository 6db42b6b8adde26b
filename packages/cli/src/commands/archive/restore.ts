import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { type ArchivedListing, findInArchives, ownArchives, restoreSession } from '@vibe-replay/archive';
import { namedCopy, onlyMatch } from '@vibe-replay/core/choose';
import { newestFirst, sourceNamed } from '@vibe-replay/discovery';
import { jsonText, plainText, plural, UsageError, UserError } from '@vibe-replay/model';
import { isFolder, statOf } from '@vibe-replay/platform';
import { chooser } from '../../choose.ts';
import { host, withTilde } from '../../host.ts';
import { warnOfArchive, warnOfCleanup } from '../../terminal/listing-text.ts';
import { print, progress, say, warn } from '../../terminal/terminal.ts';

function archived(wanted: string, from: string | undefined): ArchivedListing {
  if (!wanted) throw new UsageError('Give the id of a session, or "latest".');
  const folders = from === undefined ? undefined : [resolve(from)];
  const copy = namedCopy(chooser, wanted, folders);
  if (copy) return copy;
  const archive = findInArchives(folders, host, progress, wanted === 'latest' ? '' : wanted.toLowerCase());
  warnOfArchive(archive);
  const listing =
    wanted === 'latest'
      ? newestFirst(archive.listings).find(({ source }) => sourceNamed(source)?.restorer)
      : onlyMatch(archive.listings, wanted);

  if (listing) return listing;
  if (archive.skipped.length) throw new UserError(`"${wanted}" is not among the archived sessions that could be read.`);
  throw new UserError(
    `${(folders ?? ownArchives(host)).map(withTilde).join(' or ')} holds no session "${wanted}". "vibe-replay list" marks the archived ones.`,
  );
}

export async function restore(wanted: string, options: { cwd?: string; from?: string; json?: boolean }): Promise<void> {
  if (options.cwd !== undefined && !isFolder(options.cwd))
    throw new UserError(`There is no folder ${options.cwd}. Give --cwd the checkout to continue in.`);
  const listing = archived(wanted, options.from);
  const restored = await restoreSession(listing, host, progress, options.cwd && realpathSync(options.cwd));
  const { path, cwd, written, differing, command } = restored;
  if (written.length) say(`Restored ${withTilde(path)} (${plural(written.length, 'file')})`, 'green');
  else say(`${withTilde(path)} is already in place.`, 'green');
  for (const each of differing) warn(`${withTilde(each)} differs from the archived copy, and was left as it is.`);
  if (!statOf(cwd)) warn(`There is no folder ${cwd} here. Add --cwd DIR to continue in a checkout of your own.`);
  warnOfCleanup(sourceNamed(listing.source));
  print(options.json ? jsonText(restored, 2) : plainText(command));
}
