import { autocomplete, isCancel } from '@clack/prompts';
import type { Listing } from '@vibe-replay/discovery';
import { Cancelled } from '@vibe-replay/model';
import { cellsOf } from './listing-text.ts';
import { alignRows } from './table.ts';
import { clearProgress } from './terminal.ts';

/** The prompt's own margin and marker. */
const MARGIN = 8;

export async function pick(listings: Listing[]): Promise<Listing> {
  clearProgress();
  const labels = alignRows(listings.map(cellsOf), [0, 1, 2], Math.min(140, process.stderr.columns || 80) - MARGIN);
  const searchable = listings.map(({ title, project, assistant, id }) =>
    [title, project, assistant, id].join(' ').toLowerCase(),
  );
  const chosen = await autocomplete({
    message: 'Which session?',
    placeholder: 'title, project, assistant or id',
    options: labels.map((label, value) => ({ label, value })),
    maxItems: 12,
    filter: (search, { value }) =>
      search
        .toLowerCase()
        .split(/\s+/)
        .every((word) => searchable[value]?.includes(word)),
    validate: (value) => (value === undefined ? 'No session matches. Change the search, or press Esc.' : undefined),
    output: process.stderr,
  });
  const listing = !isCancel(chosen) && listings[chosen];
  if (!listing) throw new Cancelled();
  return listing;
}
