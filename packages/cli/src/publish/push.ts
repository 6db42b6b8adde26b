import type { SiteEntry } from '@vibe-replay/export/site';
import { UserError } from '@vibe-replay/model';
import { say } from '../terminal.ts';
import { type Base, commitOn, fetchBase } from './branch.ts';
import type { Destination } from './destination.ts';
import { tryGit } from './git.ts';

const MAX_PUSHES = 5;

/** Pushes without force, rebuilding on the new tip after losing a race. False if the branch had it all already. */
export function pushReplays(first: Base, destination: Destination, added: SiteEntry[], scratch: string): boolean {
  const { remote, url, branch } = destination;
  const files = added.map(({ file }) => file);
  let base = first;
  for (let attempt = 0; attempt < MAX_PUSHES; attempt++) {
    const commit = commitOn(base, destination, added, scratch);
    if (!commit) return false;
    const refspec = `${commit}:refs/heads/${branch}`;
    const { ok, complaint } = tryGit(['push', '--no-follow-tags', '--recurse-submodules=no', '--', remote, refspec]);
    if (ok) return true;
    // Git's wording varies with host and language. A tip that moved is the sure sign of a race.
    const now = fetchBase(destination, files);
    if (now.tip === commit) return true;
    if (now.tip === base.tip)
      throw new UserError(`The push to ${url} failed, and nothing was published.\n${complaint}`);
    say(`Someone else pushed to ${branch} first. Building on their commit.`);
    base = now;
  }
  throw new UserError(
    `${branch} moved during each of ${MAX_PUSHES} pushes, and nothing was published. Try again later.`,
  );
}
