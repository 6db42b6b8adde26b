import { findSessions } from '@vibe-replay/catalogue';
import { type Listing, readConfig } from '@vibe-replay/discovery';
import { TraceWriter } from '@vibe-replay/export/otlp';
import { firstOwnStep, repeatsAnother } from '@vibe-replay/history/copied';
import { type MaskCounts, messageOf, plural, UserError } from '@vibe-replay/model';
import { addCounts, describeMasked, disclose } from '@vibe-replay/privacy';
import { version } from '../../../../../package.json';
import { host } from '../../host.ts';
import { chooseAll, loadAll, namesSessions } from '../../prepare.ts';
import { toSelection } from '../../selection.ts';
import { isStdout, targetFile } from '../../target.ts';
import { warnOfFailures } from '../../terminal/listing-text.ts';
import { clearProgress, EXIT, fail, progress, say, UsageError, warn } from '../../terminal/terminal.ts';
import { writeFile, writeStdout } from '../../write-output.ts';
import { type SessionOptions, toFilters } from '../options.ts';

type OtlpOptions = SessionOptions & { content?: boolean };

function refuseMisfits(options: OtlpOptions): void {
  if (options.redact === false) throw new UsageError('Traces are always masked. Leave out --no-redact.');
  if (options.steps !== undefined) throw new UsageError('A trace is a whole turn. Use --turns instead of --steps.');
  if (options.title !== undefined || options.withFiles)
    throw new UsageError('--title and --with-files do not go with --format otlp.');
  if (options.output === '') throw new UsageError('The path after -o is empty.');
  toSelection(options);
}

async function chooseForTraces(args: string[], options: OtlpOptions): Promise<Listing[]> {
  if (namesSessions(args, options)) return chooseAll(args, options);
  const catalogue = await findSessions(host, { ...(await toFilters(options, host)), namedRootsOnly: true }, progress);
  warnOfFailures(catalogue);
  if ([...catalogue.bySource, catalogue.archive].some(({ skipped }) => skipped.some(({ failed }) => failed)))
    process.exitCode = EXIT.failure;
  return catalogue.listings;
}

/** Oldest first and copies last, since what two sessions share goes to the one that is written first. */
function originalsFirst(listings: Listing[]): Listing[] {
  const order = ({ copyOf, updatedAt, id }: Listing): string =>
    `${Number(typeof copyOf === 'string')} ${updatedAt} ${id}`;
  return listings.toSorted((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)));
}

/** Holds one session at a time. Adds to `masked` for each that was written. */
async function* traceLines(
  listings: Listing[],
  writer: TraceWriter,
  options: OtlpOptions,
  masked: (MaskCounts | null)[],
): AsyncGenerator<string> {
  const ids = new Set(listings.map(({ id }) => id));
  const queue = originalsFirst(listings);
  const postponed = new Set<Listing>();
  for (let listing = queue.shift(); listing; listing = queue.shift()) {
    try {
      const loaded = await loadAll([listing], options);
      const [whole] = loaded.sessions;
      // Only reading a fork shows that it is one, and its original may have been continued after it.
      const original = whole?.forkOf ? queue.findIndex(({ id }) => id === whole.forkOf) : -1;
      if (original >= 0 && !postponed.has(listing)) {
        postponed.add(listing);
        queue.unshift(...queue.splice(original, 1), listing);
        continue;
      }
      const firstStep = whole && repeatsAnother(listing, ids) ? firstOwnStep(listing, whole) : 0;
      for (const session of disclose(loaded.sessions, loaded.policy)) {
        clearProgress();
        yield* writer.lines(session, { host: listing.host, firstStep });
        masked.push(session.masked);
        if (session.warnings.length) warn(`Session ${listing.id} was read in part: ${session.warnings[0]}`);
      }
    } catch (error) {
      fail(`Session ${listing.id} was not exported: ${messageOf(error)}`);
      process.exitCode = EXIT.failure;
    }
  }
  // An earlier file is better than an empty one.
  if (listings.length && !masked.length) throw new UserError('No session could be exported, so nothing was written.');
}

export async function exportOtlp(args: string[], options: OtlpOptions): Promise<void> {
  refuseMisfits(options);
  // A broken configuration fails once, rather than for every session.
  await readConfig(host);
  const listings = await chooseForTraces(args, options);
  const { output = '-', content = false, turns, omit } = options;
  const path = isStdout(output) ? null : await targetFile(output, 'traces.jsonl', listings);
  const identity = [turns, omit, listings.map(({ id, updatedAt }) => [id, updatedAt])];
  const writer = new TraceWriter({ version, content, identity });
  const masked: (MaskCounts | null)[] = [];
  const lines = traceLines(listings, writer, options, masked);
  await (path ? writeFile(path, lines) : writeStdout(lines));

  if (!listings.length) return say('No session matches. "vibe-replay doctor" shows where they were looked for.');
  const { traces, spans, undated } = writer.counts;
  if (undated) warn(`No time was recorded for ${plural(undated, 'span')}, dated 1970 instead.`);
  say(content ? describeMasked(addCounts(masked)) : 'No text is included. --content adds it, masked.');
  const failed = listings.length > masked.length ? `; ${listings.length - masked.length} failed` : '';
  const written = `${plural(traces, 'trace')} and ${plural(spans, 'span')} of ${plural(masked.length, 'session')}`;
  say(`Wrote ${written}${path ? ` to ${path}` : ''}${failed}.`, 'green');
}
