import type { SiteEntry } from '@vibe-replay/export/site';
import { UserError } from '@vibe-replay/model';
import { type Base, commitOn, fetchBase, pathIn } from './branch.ts';
import type { Destination } from './destination.ts';
import { tryGit } from './git.ts';

const MAX_PUSHES = 5;

/**
 * Pushes without force, rebuilding on the new tip after losing a race. False if the branch had it all already.
 * `onRace` is given the new base and the replays that changed in it, and gives those that it wrote to `scratch`.
 */
export async function pushReplays(
  first: Base,
  destination: Destination,
  staged: SiteEntry[],
  scratch: string,
  onRace: (base: Base, changed: string[]) => Promise<SiteEntry[]>,
): Promise<boolean> {
  const { host, remote, url, branch } = destination;
  const added = [...staged];
  let base = first;
  for (let attempt = 0; attempt < MAX_PUSHES; attempt++) {
    const commit = commitOn(base, destination, added, scratch);
    if (!commit) return false;
    const refspec = `${commit}:refs/heads/${branch}`;
    const push = ['push', '--no-follow-tags', '--recurse-submodules=no', '--', remote, refspec];
    const { ok, complaint } = tryGit(host, push);
    if (ok) return true;
    // Git's wording varies with host and language. A tip that moved is the sure sign of a race.
    const now = fetchBase(destination, []);
    if (now.tip === commit) return true;
    if (now.tip === base.tip)
      throw new UserError(`The push to ${url} failed, and nothing was published.\n${complaint}`);
    const isChanged = (file: string): boolean => now.replays.get(file) !== base.replays.get(file);
    // Each staged replay was compared with the copy on the old tip, so one that has changed since is not replaced.
    const contested = added.find(({ file }) => isChanged(file));
    if (contested) {
      const path = pathIn(destination, contested.file);
      throw new UserError(`Someone else changed ${path} on ${branch} meanwhile, and nothing was published. Try again.`);
    }
    added.push(...(await onRace(now, [...now.replays.keys()].filter(isChanged))));
    base = now;
  }
  throw new UserError(
    `${branch} moved during each of ${MAX_PUSHES} pushes, and nothing was published. Try again later.`,
  );
}
