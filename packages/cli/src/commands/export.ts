import { isEncrypted, type Listing, statOf } from '@vibe-replay/discovery';
import { FORMATS, type FormatName, formatOfPath } from '@vibe-replay/export';
import { flatten, formatBytes } from '@vibe-replay/model';
import { ASSETS } from '../host.ts';
import type { SessionOptions } from '../options.ts';
import { chooseAll, passphraseFor, prepare } from '../prepare.ts';
import { reportOn } from '../report.ts';
import { targetFile } from '../target.ts';
import { progress, say, UsageError, warn } from '../terminal.ts';
import { writeFile, writeStdout } from '../write-output.ts';

/** Gives the path that was written, or null for standard output. */
export async function writeSessions(
  listings: Listing[],
  name: FormatName,
  options: SessionOptions,
): Promise<string | null> {
  const format = FORMATS[name];
  const toStdout =
    options.output === '-' || options.output === '/dev/stdout' || (options.output === undefined && format.isText);
  const path = toStdout ? null : await targetFile(options.output, format.fileName, listings);
  const passphrase = await passphraseFor(options);
  const sessions = await prepare(listings, options);
  const pieces = format.write(sessions, { assets: ASSETS, passphrase, onEvents: progress.advance });
  progress.start('Writing', flatten(sessions.flatMap((session) => session.events)).length);
  await (path ? writeFile(path, pieces) : writeStdout(pieces));
  reportOn(sessions, options);
  if (!passphrase && listings.some((listing) => listing.bundled && isEncrypted(listing.path)))
    warn('This was read from an encrypted replay, and is not encrypted itself.');
  if (path) say(`Wrote ${path} (${formatBytes(statOf(path)?.size ?? 0)})`, 'green');
  return path;
}

export async function exportSessions(args: string[], options: SessionOptions & { format?: FormatName }): Promise<void> {
  const format = options.format ?? formatOfPath(options.output ?? '') ?? 'html';
  if (options.encrypt && format !== 'html') throw new UsageError('Only html and site can be encrypted.');
  await writeSessions(await chooseAll(args, options), format, options);
}
