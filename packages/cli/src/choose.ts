import { join } from 'node:path';
import {
  type Catalogue,
  type Filters,
  findSessions,
  type Listing,
  ofCurrentProject,
  openFile,
  statOf,
} from '@vibe-replay/discovery';
import { oneLine, plural, UserError } from '@vibe-replay/model';
import { ASSETS, host } from './host.ts';
import { isInteractive, progress, say } from './terminal.ts';

const MAX_CANDIDATES = 5;

const named = (listing: Listing): string => `"${oneLine(listing.title, 60)}" (${listing.id})`;

const pick = async (listings: Listing[]): Promise<Listing> => (await import('./picker.ts')).pick(listings);

export class NothingFound extends UserError {}

export const demoSession = (): Promise<Listing[]> => openFile(join(ASSETS, 'demo.jsonl'), host);

async function search(filters: Filters, idPrefix = ''): Promise<Catalogue> {
  const catalogue = await findSessions(host, { ...filters, idPrefix }, progress);
  (await import('./listing-text.ts')).warnOfFailures(catalogue);
  return catalogue;
}

async function allOrFail(filters: Filters): Promise<[Listing, ...Listing[]]> {
  const catalogue = await search(filters);
  const [newest, ...others] = catalogue.listings;
  if (newest) return [newest, ...others];
  if (catalogue.bySource.some((found) => found.listings.length)) {
    throw new UserError('No session passes those filters. Run "vibe-replay list" to see them all.');
  }
  throw new NothingFound(`No sessions found in ${(await import('./listing-text.ts')).placesTried(catalogue)}.`);
}

function onlyMatch(listings: Listing[], wanted: string): Listing | undefined {
  const matches = listings.filter(({ id }) => id.toLowerCase().startsWith(wanted.toLowerCase()));
  const exact = matches.find(({ id }) => id.length === wanted.length);
  if (exact || matches.length < 2) return exact ?? matches[0];
  const ids = matches.slice(0, MAX_CANDIDATES).map(({ id }) => id);
  throw new UserError(
    `"${wanted}" is ambiguous: it starts the ids of ${plural(matches.length, 'session')}.\n` +
      `Give more of one: ${ids.join(', ')}${matches.length > ids.length ? ', …' : ''}`,
  );
}

async function byId(wanted: string, filters: Filters): Promise<Listing> {
  const { listings } = await search({ ...filters, limit: undefined }, wanted.toLowerCase());
  const match = onlyMatch(listings, wanted);
  if (match) return match;
  throw new UserError(
    `No session, file or command is called "${wanted}". Run "vibe-replay list" to see your sessions.`,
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

/** What a SESSION argument means. A replay or an export gives every session that it holds. */
export async function choose(wanted: string | undefined, filters: Filters): Promise<Listing[]> {
  if (wanted === undefined) return [await byDefault(filters)];
  if (wanted === 'latest') return [(await allOrFail(filters))[0]];
  const isPath = statOf(wanted)?.isFile() || /[\\/]|\.\w+$/.test(wanted);
  return isPath ? openFile(wanted, host, progress) : [await byId(wanted, filters)];
}
