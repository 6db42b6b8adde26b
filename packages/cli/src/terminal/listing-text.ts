import type { FoundInArchive } from '@vibe-replay/archive';
import type { Catalogue } from '@vibe-replay/catalogue';
import { failuresOf, foundAny, type Searched, whyEmpty } from '@vibe-replay/core/catalogue';
import type { Listing, Source } from '@vibe-replay/discovery';
import { baseName, formatDuration, machineOf } from '@vibe-replay/model';
import { host, withTilde } from '../host.ts';
import { warn, wrapped } from './terminal.ts';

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

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

export function formatAge(time: string | null, now: number): string {
  const age = now - Date.parse(time ?? '');
  if (Number.isNaN(age)) return 'undated';
  if (age < MINUTE) return 'just now';
  if (age >= 730 * DAY) return `${Math.floor(age / (365 * DAY))} years ago`;
  if (age >= 61 * DAY) return `${Math.floor(age / (30.4 * DAY))} months ago`;
  return `${formatDuration(age < 60 * MINUTE ? age : age - (age % (60 * MINUTE)))} ago`;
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
  listing.project ? baseName(listing.project) + (machineOf(listing) ? ` (${machineOf(listing)})` : '') : 'no project',
  listing.assistant + marksOf(listing),
  formatAge(listing.updatedAt, host.now()),
];

/** A source that could not be read must not pass for one without sessions. */
export function warnOfFailures(searched: Searched): void {
  for (const { path, reason } of failuresOf(searched)) warn(`Skipped ${withTilde(path)}: ${reason}.`);
}

export const warnOfArchive = (archive: FoundInArchive): void => warnOfFailures({ bySource: [], roots: [], archive });

/** Warns if the assistant will soon delete what has just been put in its folder. */
export function warnOfCleanup(source: Source | undefined): void {
  const warning = source?.cleanupWarning?.(host);
  if (warning) warn(warning);
}

export const nothingFound = (catalogue: Catalogue): string => wrapped(whyEmpty(catalogue, host));

/** Why a command that takes filters has no session. */
export const nonePassed = (catalogue: Catalogue): string =>
  foundAny(catalogue) ? 'No session passes those filters.' : nothingFound(catalogue);
