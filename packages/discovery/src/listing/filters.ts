import { isInside, pathKey, UsageError, withoutWorktree } from '@vibe-replay/model';
import { type Host, pathsOf } from '@vibe-replay/platform';
import { SOURCES } from '../assistants/registry.ts';
import type { Listing, Source } from '../kit/source.ts';
import { parsePeriod } from './periods.ts';

export interface Filters {
  source?: string;
  project?: string;
  /** If `project` is a project's name, the projects in its folder are left out. */
  isExactProject?: boolean;
  /** Epoch milliseconds; `until` is exclusive. */
  since?: number;
  until?: number;
  limit?: number;
}

export const sourceNamed = (name: string): Source | undefined =>
  SOURCES.find((source) => [source.name, ...source.aliases].includes(name.toLowerCase()));

/** Filters as a person or an agent words them. */
export function parseFilters(
  words: { source?: string; project?: string; since?: string; until?: string; limit?: number },
  host: Host,
): Filters {
  const { source: name, project, since, until, limit } = words;
  const source = name === undefined ? undefined : sourceNamed(name)?.name;
  if (name !== undefined && !source)
    throw new UsageError(`"${name}" is not a source. Use one of: ${SOURCES.map((each) => each.name).join(', ')}.`);
  return {
    source,
    project,
    since: since === undefined ? undefined : parsePeriod(since, host.now()).start,
    until: until === undefined ? undefined : parsePeriod(until, host.now()).end,
    limit,
  };
}

/** The folder that `--project` names. Null if it is only text. */
export function projectFolder(wanted: string, host: Host): string | null {
  if (!/^(?:\.\.?(?:$|[\\/])|[\\/]|[A-Za-z]:[\\/])/.test(wanted)) return null;
  return withoutWorktree(wanted.startsWith('.') ? pathsOf(host).resolve(host.cwd, wanted) : wanted);
}

/** A path selects the projects in that folder; any other text, those whose path contains it. */
export function matchesProject(project: string | null, wanted: string, host: Host): boolean {
  if (!project) return false;
  const folder = projectFolder(wanted, host);
  if (folder === '/') return true;
  return folder ? isInside(project, folder) : pathKey(project).toLowerCase().includes(pathKey(wanted).toLowerCase());
}

export function applyFilters<Item extends Pick<Listing, 'source' | 'project' | 'updatedAt'>>(
  listings: Item[],
  filters: Filters,
  host: Host,
): Item[] {
  const { source, project, since, until, limit } = filters;
  return listings
    .filter((listing) => {
      const updated = Date.parse(listing.updatedAt ?? '');
      return (
        (!source || listing.source === source) &&
        (!project || matchesProject(listing.project, project, host)) &&
        (since === undefined || updated >= since) &&
        (until === undefined || updated < until)
      );
    })
    .slice(0, limit);
}

/** The sessions of the project that the working directory is in: the innermost one, and never the whole home. */
export function ofCurrentProject(listings: Listing[], host: Host): Listing[] {
  const cwd = withoutWorktree(host.cwd);
  const keys = listings.map(({ project }) =>
    project && isInside(cwd, project) && (!isInside(host.home, project) || isInside(project, cwd))
      ? pathKey(project)
      : '',
  );
  const innermost = keys.reduce((a, b) => (b.length > a.length ? b : a), '');
  return innermost ? listings.filter((_, index) => keys[index] === innermost) : [];
}

export function newestFirst<Item extends Listing>(listings: Item[]): Item[] {
  return listings
    .map((listing) => ({ listing, key: `${listing.updatedAt ?? ''} ${listing.id}` }))
    .sort((a, b) => (a.key < b.key ? 1 : -1))
    .map(({ listing }) => listing);
}
