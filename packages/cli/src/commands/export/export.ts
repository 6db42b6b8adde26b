import { prepareOver } from '@vibe-replay/core/output';
import { isEncrypted, type Listing } from '@vibe-replay/discovery';
import { FORMATS, type FormatName, formatOfPath } from '@vibe-replay/export';
import type { ReviewFormat } from '@vibe-replay/export/review';
import { flatten, formatBytes, UsageError } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import { chooseAll, reviewNamedBy } from '../../choose.ts';
import { ASSETS, host } from '../../host.ts';
import { passphraseFor, toPrepareOptions } from '../../prepare.ts';
import { outputFile } from '../../target.ts';
import { reportOn, warnIfDecrypted } from '../../terminal/report.ts';
import { progress, say } from '../../terminal/terminal.ts';
import { writeOutput } from '../../write-output.ts';
import type { UpdateOptions } from '../options.ts';
import type { ContinueOptions } from './continue.ts';

/** Gives the path that was written, or null for standard output. */
export async function writeSessions(
  listings: Listing[],
  name: FormatName,
  options: UpdateOptions,
): Promise<string | null> {
  const format = FORMATS[name];
  const output = options.output ?? (format.isText ? '-' : undefined);
  const keepsComments = name === 'html' || name === 'json';
  const path = await outputFile(output, format.fileName, listings, { keepsComments });
  const locked = listings.find(({ bundled, path }) => bundled && isEncrypted(path));
  const passphrase = name === 'html' ? await passphraseFor(options, locked?.path) : undefined;
  const replaced = path && keepsComments ? { path, passphrase, decrypt: options.decrypt } : undefined;
  const sessions = await prepareOver(replaced, listings, host, toPrepareOptions(options));
  const pieces = format.write(sessions, { assets: ASSETS, passphrase, onEvents: progress.advance });
  progress.start('Writing', flatten(sessions.flatMap((session) => session.events)).length);
  await writeOutput(path, pieces, options);
  reportOn(sessions, options);
  if (!passphrase) warnIfDecrypted(listings);
  else if (!options.encrypt) say('It is encrypted, as its input is. --decrypt writes it without a passphrase.');
  if (path) say(`Wrote ${path} (${formatBytes(statOf(path)?.size ?? 0)})`, 'green');
  return path;
}

type ExportOptions = ContinueOptions &
  UpdateOptions & { format?: FormatName | 'site' | 'claude-jsonl' | 'otlp'; content?: boolean };

export async function exportSessions(args: string[], options: ExportOptions): Promise<void> {
  const { output = '', install, cwd } = options;
  const format =
    options.format ?? (install || output.endsWith('.jsonl') ? 'claude-jsonl' : (formatOfPath(output) ?? 'html'));
  if (options.content && format !== 'otlp') throw new UsageError('--content goes with --format otlp.');
  if (options.shareMore && format !== 'site') throw new UsageError('--share-more goes with --format site.');
  if (options.decrypt && !['html', 'json', 'site'].includes(format))
    throw new UsageError('--decrypt goes with --format html, json or site.');
  if (options.to !== undefined && !install) throw new UsageError('--to goes with --install.');
  if (format === 'claude-jsonl') return (await import('./continue.ts')).exportToContinue(args, options);
  if (install || cwd !== undefined) throw new UsageError('--install and --cwd go with --format claude-jsonl.');
  if (format === 'site') return (await import('./site.ts')).exportSite(args, options);
  if (options.encrypt && format !== 'html') throw new UsageError('Only html and site can be encrypted.');
  if (format === 'otlp') return (await import('./otlp.ts')).exportOtlp(args, options);
  // JSON and SVG are made of a review's sessions. The other formats keep its diff.
  const review = format === 'json' || format === 'svg' ? null : await reviewNamedBy(args, options);
  if (review) await (await import('../review/review.ts')).writeReview(review, format as ReviewFormat, options);
  else await writeSessions(await chooseAll(args, options), format, options);
}
