import { resolve } from 'node:path';
import { type FoundReview, findReview, prepareReview, rangeOf, readReview } from '@vibe-replay/core/review';
import { isEncrypted, isReviewFile } from '@vibe-replay/discovery';
import { formatOfPath } from '@vibe-replay/export';
import { REVIEW_FORMATS, type ReviewFormat } from '@vibe-replay/export/review';
import { Repository } from '@vibe-replay/history/links';
import { formatBytes, UsageError, UserError } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import { ASSETS, host } from '../../host.ts';
import { openLibrary } from '../../library.ts';
import { checkEarly, passphraseFor, toPrepareOptions } from '../../prepare.ts';
import { outputFile } from '../../target.ts';
import { showReplay } from '../../terminal/browser.ts';
import { reportOnReview } from '../../terminal/review-report.ts';
import { progress, say, warn } from '../../terminal/terminal.ts';
import { writeOutput } from '../../write-output.ts';
import type { UpdateOptions } from '../options.ts';

type ReviewOptions = UpdateOptions & { format?: ReviewFormat; json?: boolean; repo?: string; open: boolean };

/** Gives the path that was written, or null for standard output. */
export async function writeReview(
  found: FoundReview,
  name: ReviewFormat,
  options: UpdateOptions,
): Promise<string | null> {
  const isHtml = name === 'html';
  const format = REVIEW_FORMATS[name];
  const given = options.output ?? (isHtml ? undefined : '-');
  const path = await outputFile(given, format.fileName, found.listings, { keepsComments: isHtml });
  const locked = found.paths.find(isEncrypted);
  const passphrase = await passphraseFor(options, isHtml ? locked : undefined);
  const output = path && isHtml ? { path, passphrase, decrypt: options.decrypt } : undefined;
  const disclosed = await prepareReview(found, host, toPrepareOptions(options), output);
  const pieces = format.write(disclosed, { assets: ASSETS, passphrase });
  progress.start('Writing', 0);
  await writeOutput(path, pieces, options);
  reportOnReview(disclosed, options);
  if (passphrase && !options.encrypt)
    say('It is encrypted, as its input is. --decrypt writes it without a passphrase.');
  else if (locked && !passphrase) warn('This was read from an encrypted review, and is not encrypted itself.');
  if (path) say(`Wrote ${path} (${formatBytes(statOf(path)?.size ?? 0)})`, 'green');
  return path;
}

async function find(text: string | undefined, { repo = '.' }: ReviewOptions): Promise<FoundReview> {
  if (text !== undefined && isReviewFile(text)) return readReview([text], host);
  if (text?.endsWith('.html') && statOf(text)?.isFile())
    throw new UserError(`${text} ${statOf(text)?.size ? 'holds no review' : 'is empty'}.`);
  const range = rangeOf(Repository.at(host, resolve(repo)), text);
  return findReview(range, (await openLibrary({})).library);
}

export async function review(text: string | undefined, options: ReviewOptions): Promise<void> {
  const format = options.json ? 'json' : (options.format ?? formatOfPath(options.output ?? '') ?? 'html');
  if (format === 'svg') throw new UsageError('A review cannot be written as SVG. Use html, summary, markdown or json.');
  if (text === '') throw new UsageError('RANGE is empty. Give a range such as main..HEAD, or a commit.');

  if (options.encrypt && format !== 'html') throw new UsageError('Only html can be encrypted.');
  checkEarly(options);
  const path = await writeReview(await find(text, options), format, options);
  if (format === 'html' && path && statOf(path)?.isFile()) await showReplay(path, undefined, options.open);
}
