import type { Catalogue } from '@vibe-replay/catalogue';
import type { Found, Listing } from '@vibe-replay/discovery';
import { baseName, plural } from '@vibe-replay/model';
import { host, withTilde } from '../host.ts';
import { warn } from './terminal.ts';
import { formatAge } from './times.ts';

const SHORT_ID_LENGTH = 8;

/** Shortens each id as far as it stays unique among these. */
export function shortIds(listings: Listing[]): string[] {
  const sorted = listings.map(({ id }) => id).sort();
  const lengths = new Map<string, number>();
  const shared = (a: string, b = ''): number =>
    a.split('').findIndex((char, index) => char !== b[index]) + 1 || a.length;
  sorted.forEach((id, index) => {
    lengths.set(id, Math.max(SHORT_ID_LENGTH, shared(id, sorted[index - 1]), shared(id, sorted[index + 1])));
  });
  return listings.map(({ id }) => id.slice(0, lengths.get(id)));
}

function marksOf({ copyOf, archived, host: machine }: Listing): string {
  const marks = [
    typeof copyOf === 'string' && 'migrated',
    archived ? `archived${machine ? ` on ${machine}` : ''}` : machine,
  ];
  return marks.some(Boolean) ? ` (${marks.filter(Boolean).join(', ')})` : '';
}

/** Title, project, assistant and age. */
export const cellsOf = (listing: Listing): string[] => [
  listing.title,
  listing.project ? baseName(listing.project) + (listing.remote ? ` (${listing.remote})` : '') : 'no project',
  listing.assistant + marksOf(listing),
  formatAge(listing.updatedAt, host.now()),
];

const findsOf = ({ bySource, archive, roots }: Omit<Catalogue, 'listings'>): Found[] => [
  ...bySource,
  archive,
  ...roots,
];

export const foundAny = (catalogue: Catalogue): boolean => findsOf(catalogue).some(({ listings }) => listings.length);

export const hasFailures = (catalogue: Catalogue): boolean =>
  findsOf(catalogue).some(({ skipped }) => skipped.some(({ failed }) => failed));

export function nothingFound(catalogue: Catalogue): string {
  if (hasFailures(catalogue)) return 'No session could be read.';
  const [first, ...others] = [...catalogue.bySource, ...catalogue.roots].flatMap(({ places }) => places);
  const rest = others.length ? ` or ${plural(others.length, 'other place')}` : '';
  const where = first ? ` in ${withTilde(first.path)}${rest}` : '';
  return `No sessions found${where}.\nRun "vibe-replay doctor" to see where it looked, and how to change that.`;
}

/** A source that could not be read must not pass for one without sessions. */
export function warnOfFailures(catalogue: Omit<Catalogue, 'listings'>): void {
  for (const { path, reason, failed } of findsOf(catalogue).flatMap(({ skipped }) => skipped)) {
    if (failed) warn(`Skipped ${withTilde(path)}: ${reason}.`);
  }
}
