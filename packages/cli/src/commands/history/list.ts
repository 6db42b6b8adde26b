import { type Catalogue, findAtPath } from '@vibe-replay/catalogue';
import { foundAny, hasFailures } from '@vibe-replay/core/catalogue';
import { findWithProject } from '@vibe-replay/core/project';
import { applyFilters, type Listing, newestFirst } from '@vibe-replay/discovery';
import type { Digest } from '@vibe-replay/history';
import { UsageError } from '@vibe-replay/model';
import { host } from '../../host.ts';
import { cellsOf, nonePassed, shortIds, warnOfFailures } from '../../terminal/listing-text.ts';
import { fit, tableLines } from '../../terminal/table.ts';
import { EXIT, out, print, printJson, progress, say } from '../../terminal/terminal.ts';
import { type HistoryOptions, toFilters } from '../options.ts';

/** A longer title, which is a whole first prompt, would push every row's other columns far from it. */
const TITLE_WIDTH = 60;

function qualityText({ topics, quality }: Digest): string {
  const reasons = quality.reasons.map(({ points, reason }) => `${reason} ${points > 0 ? '+' : '−'}${Math.abs(points)}`);
  return `${topics.join(', ')} · quality ${quality.score}${reasons.length ? ': ' : ''}${reasons.join(', ')}`;
}

type ListOptions = HistoryOptions & { quality?: boolean };

interface Listed {
  listings: Listing[];
  digests?: Map<Listing, Digest>;
}

function explainNone(catalogue: Catalogue): void {
  say(nonePassed(catalogue));
  if (hasFailures(catalogue) && !foundAny(catalogue)) process.exitCode = EXIT.failure;
}

/** Files, topics and quality need each session read once, which a plain list does not. */
async function withDigests(options: ListOptions): Promise<Listed> {
  const { library, filters } = await (await import('../../library.ts')).openLibrary(options);
  const listings = await library.select(filters);
  if (!listings.length) explainNone(library.catalogue);
  return { listings, digests: await library.facts('digest', listings) };
}

async function find(file: string | undefined, options: ListOptions): Promise<Listed> {
  const needsDigests = options.quality || options.file !== undefined || options.topic !== undefined;
  if (needsDigests && file)
    throw new UsageError(
      '--file, --topic and --quality work on your own sessions, not on a FILE. Give a folder with --root.',
    );
  if (needsDigests) return withDigests(options);
  const filters = await toFilters(options, host);
  if (file) {
    const found = await findAtPath(file, host, progress);
    const listings = applyFilters(newestFirst(found.listings), filters, host);
    warnOfFailures(found);
    if (found.roots.length && !listings.length) explainNone(found);
    return { listings };
  }
  const catalogue = await findWithProject(host, filters, progress);
  warnOfFailures(catalogue);
  if (!catalogue.listings.length) explainNone(catalogue);
  return catalogue;
}

function jsonOf(listing: Listing, digest: Digest | undefined): object {
  const { id, source, title, project, remote = null, updatedAt, path, copyOf } = listing;
  const migrated = typeof copyOf === 'string';
  return {
    id,
    source,
    title,
    project,
    remote,
    updatedAt,
    path,
    migrated,
    copyOf: copyOf || null,
    archived: !!listing.archived,
    host: listing.host ?? null,
    topics: digest?.topics,
    quality: digest?.quality,
  };
}

export async function list(file: string | undefined, options: ListOptions): Promise<void> {
  const { listings, digests } = await find(file, options);
  if (options.json) return printJson(listings.map((listing) => jsonOf(listing, digests?.get(listing))));
  if (!listings.length) return;
  const ids = shortIds(listings);
  const rows = listings.map((listing, index) => {
    const [title = '', ...others] = cellsOf(listing);
    return [ids[index] ?? '', fit(title, TITLE_WIDTH).trimEnd(), ...others];
  });
  const [heading, ...lines] = tableLines(['ID', 'TITLE', 'PROJECT', 'ASSISTANT', 'UPDATED'], rows, [1, 2]);
  const withQuality = lines.flatMap((line, index) => {
    const digest = options.quality && digests?.get(listings[index] as Listing);
    return digest ? [line, out('dim', `  ${qualityText(digest)}`)] : line;
  });
  print([heading, ...withQuality].join('\n'));
}
