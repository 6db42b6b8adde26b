import { type Listing, statOf } from '@vibe-replay/discovery';
import { FORMATS, type FormatName, formatOfPath } from '@vibe-replay/export';
import { flatten, formatBytes } from '@vibe-replay/model';
import { ASSETS } from '../host.ts';
import { tuneIfLarge } from '../large-session.ts';
import type { SessionOptions } from '../options.ts';
import { chooseAll, passphraseFor, prepare } from '../prepare.ts';
import { reportOn, warnIfDecrypted } from '../report.ts';
import type { UpdateOptions } from '../site-options.ts';
import { isStdout, targetFile } from '../target.ts';
import { progress, say, UsageError } from '../terminal.ts';
import { writeFile, writeStdout } from '../write-output.ts';
import type { ContinueOptions } from './claude-jsonl.ts';

/** Gives the path that was written, or null for standard output. */
export async function writeSessions(
  listings: Listing[],
  name: FormatName,
  options: SessionOptions,
): Promise<string | null> {
  const format = FORMATS[name];
  const toStdout = isStdout(options.output) || (options.output === undefined && format.isText);
  const path = toStdout ? null : await targetFile(options.output, format.fileName, listings);
  const passphrase = await passphraseFor(options);
  tuneIfLarge(listings);
  const sessions = await prepare(listings, options);
  const pieces = format.write(sessions, { assets: ASSETS, passphrase, onEvents: progress.advance });
  progress.start('Writing', flatten(sessions.flatMap((session) => session.events)).length);
  await (path ? writeFile(path, pieces, { isPrivate: options.redact === false }) : writeStdout(pieces));
  reportOn(sessions, options);
  if (!passphrase) warnIfDecrypted(listings);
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
  if ((options.shareMore || options.decrypt) && format !== 'site')
    throw new UsageError('--share-more and --decrypt go with --format site.');
  if (format === 'claude-jsonl') return (await import('./claude-jsonl.ts')).exportClaudeJsonl(args, options);
  if (install || cwd !== undefined) throw new UsageError('--install and --cwd go with --format claude-jsonl.');
  if (format === 'site') return (await import('./site.ts')).exportSite(args, options);
  if (options.encrypt && format !== 'html') throw new UsageError('Only html and site can be encrypted.');
  if (format === 'otlp') return (await import('./otlp.ts')).exportOtlp(args, options);
  await writeSessions(await chooseAll(args, options), format, options);
}
