import { applyFilters, type Filters, findSessions, type Listing, newestFirst, openFile } from '@vibe-replay/discovery';
import { jsonText } from '@vibe-replay/model';
import { host } from '../host.ts';
import { cellsOf, hasFailures, nothingFound, shortIds, warnOfFailures } from '../listing-text.ts';
import { type FilterOptions, toFilters } from '../options.ts';
import { alignRows } from '../table.ts';
import { EXIT, print, progress, say, styled } from '../terminal.ts';

async function everywhere(filters: Filters): Promise<Listing[]> {
  const catalogue = await findSessions(host, filters, progress);
  warnOfFailures(catalogue);
  if (!catalogue.listings.length) {
    const filtered = catalogue.bySource.some((found) => found.listings.length);
    say(filtered ? 'No session passes those filters.' : nothingFound(catalogue));
    if (hasFailures(catalogue) && !filtered) process.exitCode = EXIT.failure;
  }
  return catalogue.listings;
}

export async function list(file: string | undefined, options: FilterOptions & { json?: boolean }): Promise<void> {
  const filters = await toFilters(options, host);
  const listings = file
    ? applyFilters(newestFirst(await openFile(file, host, progress)), filters, host)
    : await everywhere(filters);
  if (options.json) {
    const rows = listings.map(({ id, source, title, project, remote = null, updatedAt, path, copyOf }) => ({
      id,
      source,
      title,
      project,
      remote,
      updatedAt,
      path,
      migrated: typeof copyOf === 'string',
      copyOf: copyOf || null,
    }));
    print(jsonText(rows, 2));
  } else if (listings.length) {
    const ids = shortIds(listings);
    const rows = listings.map((listing, index) => [ids[index] ?? '', ...cellsOf(listing)]);
    const width = process.stdout.columns || Number.POSITIVE_INFINITY;
    const [heading = '', ...lines] = alignRows(
      [['ID', 'TITLE', 'PROJECT', 'ASSISTANT', 'UPDATED'], ...rows],
      [1, 2],
      width,
    );
    print([styled('dim', heading, process.stdout), ...lines].join('\n'));
  }
}
