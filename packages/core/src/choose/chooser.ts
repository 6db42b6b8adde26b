import { join } from 'node:path';
import { type Catalogue, findSessions } from '@vibe-replay/catalogue';
import {
  applyFilters,
  type Filters,
  type Listing,
  newestFirst,
  ofCurrentProject,
  openFile,
} from '@vibe-replay/discovery';
import { oneLine, plural, UserError } from '@vibe-replay/model';
import { statOf, withIdPrefix } from '@vibe-replay/platform';
import { namedCopy } from './archived-copy.ts';
import { ASSETS, host } from './host.ts';
import { foundAny, hasFailures, nothingFound, warnOfFailures } from './terminal/listing-text.ts';
import { isInteractive, progress, say } from './terminal/terminal.ts';

const MAX_CANDIDATES = 5;

const named = (listing: Listing): string => `"${oneLine(listing.title, 60)}" (${listing.id})`;

const pick = async (listings: Listing[]): Promise<Listing> => (await import('./terminal/picker.ts')).pick(listings);

export class NothingFound extends UserError {}

export const demoSession = (): Promise<Listing[]> => openFile(join(ASSETS, 'demo.jsonl'), host);

async function search(filters: Filters, idPrefix = ''): Promise<Catalogue> {
  const catalogue = await findSessions(host, { ...filters, idPrefix }, progress);
  warnOfFailures(catalogue);
  return catalogue;
}

async function allOrFail(filters: Filters): Promise<[Listing, ...Listing[]]> {
  const catalogue = await search(filters);
  const [newest, ...others] = catalogue.listings;
  if (newest) return [newest, ...others];
  if (foundAny(catalogue)) {
    throw new UserError('No session passes those filters. Run "vibe-replay list" to see them all.');
  }
  throw new (hasFailures(catalogue) ? UserError : NothingFound)(nothingFound(catalogue));
}

export function onlyMatch(listings: Listing[], wanted: string): Listing | undefined {
  const matches = withIdPrefix(listings, wanted);
  if (matches.length < 2) return matches[0];
  const ids = matches.slice(0, MAX_CANDIDATES).map(({ id }) => id);
  throw new UserError(
    `"${wanted}" is ambiguous: it starts the ids of ${plural(matches.length, 'session')}.\n` +
      `Give more of one: ${ids.join(', ')}${matches.length > ids.length ? ', …' : ''}`,
  );
}

async function byId(wanted: string, filters: Filters): Promise<Listing> {
  const catalogue = await search({ ...filters, limit: undefined }, wanted.toLowerCase());
  const match = onlyMatch(catalogue.listings, wanted);
  if (match) return match;
  if (hasFailures(catalogue)) throw new UserError(`"${wanted}" is not among the sessions that could be read.`);
  throw new UserError(
    `No session, file or command is called "${wanted}".\nRun "vibe-replay list" to see your sessions, or add --help for the commands.`,
  );
}

async function byDefault(filters: Filters): Promise<Listing> {
  const listings = await allOrFail(filters);
  if (isInteractive()) return pick(listings);
  const [ofProject] = ofCurrentProject(listings, host);
  const chosen = ofProject ?? listings[0];
  say(`Using the newest session${ofProject ? ' of this project' : ''}: ${named(chosen)}`);
  return chosen;
}

async function fromFile(path: string, id: string | undefined, filters: Filters): Promise<Listing[]> {
  const all = await openFile(path, host, progress, id === 'latest' ? '' : id?.toLowerCase());
  if (id === undefined && (all.length === 1 || all[0]?.bundled)) return all;
  const listings = applyFilters(newestFirst(all), filters, host);
  const match = id && id !== 'latest' ? onlyMatch(listings, id) : (id || listings.length === 1) && listings[0];
  if (match) return [match];
  if (id || !listings.length) throw new UserError(`${path} holds no ${id ? `session "${id}"` : 'conversation'}.`);
  if (isInteractive()) return [await pick(listings)];
  throw new UserError(
    `${path} holds ${plural(listings.length, 'session')}, the newest being ${named(listings[0] as Listing)}.\n` +
      `Name one with --session ID or --session latest; "vibe-replay list FILE" shows them all.`,
  );
}

export const isPath = (wanted: string): boolean => !!statOf(wanted)?.isFile() || /[\\/]|\.\w+$/.test(wanted);

/** What a SESSION argument means. `within` names one session of a file that holds several. */
export async function choose(wanted: string | undefined, filters: Filters, within?: string): Promise<Listing[]> {
  if (wanted === undefined) return [await byDefault(filters)];
  if (wanted === 'latest') return [(await allOrFail(filters))[0]];
  return isPath(wanted) ? fromFile(wanted, within, filters) : [namedCopy(wanted) ?? (await byId(wanted, filters))];
}
