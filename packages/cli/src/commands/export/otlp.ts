import { searchOwn } from '@vibe-replay/core/choose';
import { traceLines } from '@vibe-replay/core/traces';
import { type Listing, readConfig } from '@vibe-replay/discovery';
import { TraceWriter } from '@vibe-replay/export/otlp';
import { type MaskCounts, messageOf, plural, UsageError } from '@vibe-replay/model';
import { addCounts, describeMasked } from '@vibe-replay/privacy';
import { version } from '../../../../../package.json';
import { chooseAll, chooser, namesSessions } from '../../choose.ts';
import { host } from '../../host.ts';
import { checkEarly, toPrepareOptions } from '../../prepare.ts';
import { outputFile } from '../../target.ts';
import { clearProgress, EXIT, fail, say, warn } from '../../terminal/terminal.ts';
import { writeOutput } from '../../write-output.ts';
import { type SessionOptions, toFilters } from '../options.ts';

type OtlpOptions = SessionOptions & { content?: boolean };

function refuseMisfits(options: OtlpOptions): void {
  if (options.redact === false) throw new UsageError('Traces are always masked. Leave out --no-redact.');
  if (options.steps !== undefined) throw new UsageError('A trace is a whole turn. Use --turns instead of --steps.');
  if (options.title !== undefined || options.withFiles)
    throw new UsageError('--title and --with-files do not go with --format otlp.');
  checkEarly(options);
}

async function chooseForTraces(args: string[], options: OtlpOptions): Promise<Listing[]> {
  if (namesSessions(args, options)) return chooseAll(args, options);
  const catalogue = await searchOwn(chooser, await toFilters(options, host));
  if ([...catalogue.bySource, catalogue.archive].some(({ skipped }) => skipped.some(({ failed }) => failed)))
    process.exitCode = EXIT.failure;
  return catalogue.listings;
}

export async function exportOtlp(args: string[], options: OtlpOptions): Promise<void> {
  refuseMisfits(options);
  // A broken configuration fails once, rather than for every session.
  await readConfig(host);
  const listings = await chooseForTraces(args, options);
  const { output = '-', content = false, turns, omit } = options;
  const path = await outputFile(output, 'traces.jsonl', listings);
  const identity = [turns, omit, listings.map(({ id, updatedAt }) => [id, updatedAt])];
  const writer = new TraceWriter({ version, content, identity });
  const masked: (MaskCounts | null)[] = [];
  const lines = traceLines(listings, writer, host, toPrepareOptions(options), {
    onWriting: clearProgress,
    onWritten({ id }, session) {
      masked.push(session.masked);
      if (session.warnings.length) warn(`Session ${id} was read in part: ${session.warnings[0]}`);
    },
    onFailed: ({ id }, error) => fail(`Session ${id} was not exported: ${messageOf(error)}`),
  });
  await writeOutput(path, lines, options);

  if (!listings.length) return say('No session matches. "vibe-replay doctor" shows where they were looked for.');
  const { traces, spans, undated } = writer.counts;
  if (undated) warn(`No time was recorded for ${plural(undated, 'span')}, dated 1970 instead.`);
  say(content ? describeMasked(addCounts(masked)) : 'No text is included. --content adds it, masked.');
  const failed = listings.length > masked.length ? `; ${listings.length - masked.length} failed` : '';
  const written = `${plural(traces, 'trace')} and ${plural(spans, 'span')} of ${plural(masked.length, 'session')}`;
  say(`Wrote ${written}${path ? ` to ${path}` : ''}${failed}.`, 'green');
}
