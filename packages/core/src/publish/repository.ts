import { realpathSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Filters, Listing } from '@vibe-replay/discovery';
import { Repository, realPlace } from '@vibe-replay/history/links';
import { isInside, machineOf, oneLine, remoteParts, UserError } from '@vibe-replay/model';
import { type Host, statOf } from '@vibe-replay/platform';
import { type Chooser, searchOwn } from '../choose/chooser.ts';

/** A remote's URL in one spelling, whether it is reached by ssh, https or a path. */
function placeOf(url: string, { root }: Repository): string {
  const path = resolve(root, url.replace(/^file:\/\//, ''));
  if (statOf(path)) return realpathSync(path).replace(/[\\/]\.git$/, '');
  const parts = remoteParts(url);
  return parts.host ? [parts.host, ...parts.path].join('/').toLowerCase() : path;
}

/** Where a checkout is, and where it was cloned from. */
function placesOf(repository: Repository): string[] {
  const remotes = repository.lines(['remote']);
  const origin = remotes.includes('origin') ? 'origin' : remotes[0];
  const url = origin && repository.ask(['remote', 'get-url', '--', origin])?.trim();
  return [placeOf(repository.commonDir, repository), ...(url ? [placeOf(url, repository)] : [])];
}

/** Either has a commit at which the other's history starts. A shallow clone's starts later. */
function sharesHistory(a: Repository, b: Repository): boolean {
  const hasStartOf = (one: Repository, other: Repository): boolean =>
    (other.ask(['rev-list', '--max-parents=0', 'HEAD'])?.match(/\w+/g) ?? []).some((hash) => one.hashOf(hash));
  return hasStartOf(a, b) || hasStartOf(b, a);
}

/**
 * Gives a test of whether a session ran in the repository that holds the working directory: in a checkout or worktree,
 * below one, or in another clone. What is published needs git's evidence, so a folder's name counts for nothing.
 */
function repositoryTester(host: Host): (listing: Listing) => boolean {
  const own = Repository.at(host, host.cwd);
  const ownPlaces = placesOf(own);
  const worktrees = own
    .lines(['worktree', 'list', '--porcelain'])
    .flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []);

  function isClone(other: Repository): boolean {
    const places = placesOf(other);
    // Projects that began from one template share their history, and have origins of their own.
    const hasOtherOrigin = places.length > 1 && !places.some((place) => ownPlaces.includes(place));
    return !hasOtherOrigin && sharesHistory(own, other);
  }

  function isOwn(project: string): boolean {
    // For a folder that is gone, the nearest that is left decides.
    const { folder, path } = realPlace(project);
    const other = Repository.find(host, folder);
    if (other) return other.commonDir === own.commonDir || isClone(other);
    return worktrees.some((worktree) => isInside(path, worktree));
  }

  const known = new Map<string, boolean>();
  return ({ project, remote }) => {
    // A relative path, or another system's, would be taken for one below the working directory.
    if (!project || machineOf({ remote }) || !isAbsolute(project)) return false;
    if (!known.has(project)) known.set(project, isOwn(project));
    return known.get(project) === true;
  };
}

/** What "latest" or no SESSION means for publishing: one of the user's own sessions in this repository. */
export async function chooseInRepository(
  chooser: Chooser,
  wanted: 'latest' | undefined,
  { limit, ...filters }: Filters,
): Promise<Listing[]> {
  const catalogue = await searchOwn(chooser, filters);
  const isOwn = repositoryTester(chooser.host);
  const newest = limit === 0 ? undefined : catalogue.listings.find(isOwn);
  if (!newest) {
    throw new UserError(
      'No session of this repository was found, and nothing was pushed.\nTo publish another project\'s, give its id: "vibe-replay list" shows them.',
    );
  }
  if (wanted) return [newest];
  if (chooser.pick) return [await chooser.pick(catalogue.listings.filter(isOwn).slice(0, limit))];
  chooser.onNotice?.(`Using the newest session of this repository: "${oneLine(newest.title, 60)}" (${newest.id})`);
  return [newest];
}
