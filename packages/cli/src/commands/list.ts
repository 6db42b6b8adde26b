import { findSessions } from '@vibe-replay/discovery';
import { jsonText } from '@vibe-replay/model';
import { host } from '../host.ts';
import { cellsOf, placesTried, shortIds, warnOfFailures } from '../listing-text.ts';
import { type FilterOptions, toFilters } from '../options.ts';
import { alignRows } from '../table.ts';
import { print, progress, say, styled } from '../terminal.ts';

export async function list(options: FilterOptions & { json?: boolean }): Promise<void> {
  const catalogue = await findSessions(host, await toFilters(options, host), progress);
  const { listings, bySource } = catalogue;
  warnOfFailures(catalogue);
  if (!listings.length) {
    const filtered = bySource.some((found) => found.listings.length);
    say(filtered ? 'No session passes those filters.' : `No sessions found in ${placesTried(catalogue)}.`);
  }
  if (options.json) {
    const rows = listings.map(({ id, source, title, project, updatedAt, path }) => ({
      id,
      source,
      title,
      project,
      updatedAt,
      path,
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
