import { type ArchivedListing, copiesIn, findInArchives, parseCopyName } from '@vibe-replay/archive';
import { type Catalogue, findAtPath, findSessions } from '@vibe-replay/catalogue';
import {
  applyFilters,
  type Filters,
  type Listing,
  NO_PROGRESS,
  newestFirst,
  ofCurrentProject,
  type Progress,
} from '@vibe-replay/discovery';
import { oneLine, plural, UserError } from '@vibe-replay/model';
import { type Host, statOf, withIdPrefix } from '@vibe-replay/platform';
import { foundAny, hasFailures, type Searched, whyEmpty } from './catalogue.ts';
import { findWithProject, type Wanted } from './project.ts';

const MAX_CANDIDATES = 5;

const named = (listing: Listing): string => `"${oneLine(listing.title, 60)}" (${listing.id})`;

/** What choosing needs from its caller: the machine, and ways to tell and ask the user. */
export interface Chooser {
  host: Host;
  progress?: Progress;
  /** Hears of each search, to report the files that could not be read. */
  onSearched?(searched: Searched): void;
  /** Hears which session was taken where none was named. */
  onNotice?(message: string): void;
  /** Asks the user for one of these. Absent where nobody can be asked. */
  pick?(listings: Listing[]): Promise<Listing>;
}

async function search(chooser: Chooser, filters: Wanted): Promise<Catalogue> {
  const catalogue = await findWithProject(chooser.host, filters, chooser.progress);
  chooser.onSearched?.(catalogue);
  return catalogue;
}

async function allOrFail(chooser: Chooser, filters: Filters): Promise<[Listing, ...Listing[]]> {
  const catalogue = await search(chooser, filters);
  const [newest, ...others] = catalogue.listings;
  if (newest) return [newest, ...others];
  if (foundAny(catalogue)) {
    throw new UserError('No session passes those filters. Run "vibe-replay list" to see them all.');
  }
  throw new UserError(whyEmpty(catalogue, chooser.host), hasFailures(catalogue) ? undefined : 'no-sessions');
}

/** The session whose id starts with `wanted`, if any. Several are refused. */
export function onlyMatch<Item extends Listing>(listings: Item[], wanted: string): Item | undefined {
  const matches = withIdPrefix(listings, wanted);
  if (matches.length < 2) return matches[0];
  const ids = matches.slice(0, MAX_CANDIDATES).map(({ id }) => id);
  throw new UserError(
    `"${wanted}" is ambiguous: it starts the ids of ${plural(matches.length, 'session')}.\n` +
      `Give more of one: ${ids.join(', ')}${matches.length > ids.length ? ', …' : ''}`,
  );
}

async function byId(chooser: Chooser, wanted: string, filters: Filters): Promise<Listing> {
  const catalogue = await search(chooser, { ...filters, limit: undefined, idPrefix: wanted.toLowerCase() });
  const match = onlyMatch(catalogue.listings, wanted);
  if (match) return match;
  if (hasFailures(catalogue)) throw new UserError(`"${wanted}" is not among the sessions that could be read.`);
  throw new UserError(
    `No session, file or command is called "${wanted}".\nRun "vibe-replay list" to see your sessions, or add --help for the commands.`,
  );
}

async function byDefault(chooser: Chooser, filters: Filters): Promise<Listing> {
  const listings = await allOrFail(chooser, filters);
  if (chooser.pick) return chooser.pick(listings);
  const [ofProject] = ofCurrentProject(listings, chooser.host);
  const chosen = ofProject ?? listings[0];
  chooser.onNotice?.(`Using the newest session${ofProject ? ' of this project' : ''}: ${named(chosen)}`);
  return chosen;
}

async function fromFile(chooser: Chooser, path: string, id: string | undefined, filters: Filters): Promise<Listing[]> {
  const { host, progress } = chooser;
  const found = await findAtPath(path, host, progress, id === 'latest' ? '' : id?.toLowerCase());
  chooser.onSearched?.(found);
  const all = found.listings;
  const isOneReplay = all.length > 0 && all.every((each) => each.bundled && each.path === all[0]?.path);
  if (id === undefined && (all.length === 1 || isOneReplay)) return all;
  const listings = applyFilters(newestFirst(all), filters, host);
  let match: Listing | undefined;
  if (id && id !== 'latest') match = onlyMatch(listings, id);
  else if (id === 'latest' || listings.length === 1) match = listings[0];
  if (match) return [match];
  if (id || !listings.length) throw new UserError(`${path} holds no ${id ? `session "${id}"` : 'conversation'}.`);
  if (chooser.pick) return [await chooser.pick(listings)];
  throw new UserError(
    `${path} holds ${plural(listings.length, 'session')}, the newest being ${named(listings[0] as Listing)}.\n` +
      `Name one with --session ID or --session latest; "vibe-replay list ${found.roots.length ? 'DIR' : 'FILE'}" shows them all.`,
  );
}

/** The archived copy that `ID@TAG` names, in these folders or the user's own archive. Null for a name of another form. */
export function namedCopy(chooser: Chooser, wanted: string, folders?: string[]): ArchivedListing | null {
  const { host, progress = NO_PROGRESS } = chooser;
  const name = parseCopyName(wanted);
  if (!name) return null;
  const archive = findInArchives(folders, host, progress, name.idPrefix);
  chooser.onSearched?.({ bySource: [], roots: [], archive });
  const copy = copiesIn(archive.entries, host).find(({ tag }) => tag === name.tag);
  if (copy) return copy;
  throw new UserError(`The archive holds no copy "${wanted}". "vibe-replay archive --copies" lists them.`);
}

/** A folder whose bare name could start an id, such as `db` or a session's own, is named with a slash. */
export function isPath(wanted: string): boolean {
  const stat = statOf(wanted);
  if (stat?.isFile() || /[\\/]|\.\w+$/.test(wanted)) return true;
  return !!stat?.isDirectory() && !/^(?:[0-9a-f-]+|latest)$/i.test(wanted);
}

/** What a SESSION argument means. `within` names one session of a file that holds several. */
export async function choose(
  chooser: Chooser,
  wanted: string | undefined,
  filters: Filters,
  within?: string,
): Promise<Listing[]> {
  if (wanted === undefined) return [await byDefault(chooser, filters)];
  if (wanted === 'latest') return [(await allOrFail(chooser, filters))[0]];
  if (isPath(wanted)) return fromFile(chooser, wanted, within, filters);
  if (!parseCopyName(wanted)) return [await byId(chooser, wanted, filters)];
  // `ID@TAG` is a conversation that shares its id with another, or else a copy in the archive.
  const idPrefix = wanted.toLowerCase().split('@')[0];
  const { listings } = await findSessions(chooser.host, { idPrefix }, chooser.progress);
  const listed = listings.find(({ id, original }) => original && id.endsWith(wanted.slice(wanted.lastIndexOf('@'))));
  return [listed ?? namedCopy(chooser, wanted) ?? []].flat();
}

/** For work in bulk: the user's own sessions that pass the filters, and those of the roots that the command names. */
export const searchOwn = (chooser: Chooser, filters: Filters): Promise<Catalogue> =>
  search(chooser, { ...filters, namedRootsOnly: true });
