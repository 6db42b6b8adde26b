import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { type ArchivedListing, findInArchives, ownArchives, restoreSession } from '@vibe-replay/archive';
import { namedCopy, onlyMatch } from '@vibe-replay/core/choose';
import { newestFirst, sourceNamed } from '@vibe-replay/discovery';
import { jsonText, plainText, plural, UserError } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import { chooser } from '../../choose.ts';
import { warnOfCleanup } from '../../cleanup-warning.ts';
import { host, withTilde } from '../../host.ts';
import { warnOfFailures } from '../../terminal/listing-text.ts';
import { print, progress, say, UsageError, warn } from '../../terminal/terminal.ts';

function archived(wanted: string, from: string | undefined): ArchivedListing {
  if (!wanted) throw new UsageError('Give the id of a session, or "latest".');
  const folders = from === undefined ? undefined : [resolve(from)];
  const copy = namedCopy(chooser, wanted, folders);
  if (copy) return copy;
  const archive = findInArchives(folders, host, progress, wanted === 'latest' ? '' : wanted.toLowerCase());
  warnOfFailures({ bySource: [], roots: [], archive });
  const match =
    wanted === 'latest'
      ? newestFirst(archive.listings).find(({ source }) => sourceNamed(source)?.restorer)
      : onlyMatch(archive.listings, wanted);
  const listing = archive.listings.find((each) => each === match);
  if (listing) return listing;
  if (archive.skipped.length) throw new UserError(`"${wanted}" is not among the archived sessions that could be read.`);
  throw new UserError(
    `${(folders ?? ownArchives(host)).map(withTilde).join(' or ')} holds no session "${wanted}". "vibe-replay list" marks the archived ones.`,
  );
}

export async function restore(wanted: string, options: { cwd?: string; from?: string; json?: boolean }): Promise<void> {
  if (options.cwd !== undefined && !statOf(options.cwd)?.isDirectory())
    throw new UserError(`There is no folder ${options.cwd}. Give --cwd the checkout to continue in.`);
  const listing = archived(wanted, options.from);
  const restored = await restoreSession(listing, host, progress, options.cwd && realpathSync(options.cwd));
  const { path, cwd, written, differing, command } = restored;
  say(
    written.length
      ? `Restored ${withTilde(path)} (${plural(written.length, 'file')})`
      : `${withTilde(path)} is already in place.`,
    'green',
  );
  for (const each of differing) warn(`${withTilde(each)} differs from the archived copy, and was left as it is.`);
  if (!statOf(cwd)) warn(`There is no folder ${cwd} here. Add --cwd DIR to continue in a checkout of your own.`);
  warnOfCleanup(sourceNamed(listing.source));
  print(options.json ? jsonText(restored, 2) : plainText(command));
}
