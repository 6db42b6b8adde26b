import { UsageError, UserError, withoutCredentials } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { isGitLab } from './address.ts';
import { git, tryGit } from './git.ts';

export interface DestinationOptions {
  remote: string;
  branch: string;
  dir?: string;
}

export interface Destination {
  /** Git runs in its working directory. */
  host: Host;
  remote: string;
  /** Where pushes go, without credentials. */
  url: string;
  /** What to fetch from: the remote, unless it pushes elsewhere than it fetches. */
  source: string;
  branch: string;
  /** The parts of the folder's path; none for the top of the branch. */
  folder: string[];
}

function toFolder(dir: string): string[] {
  const parts = dir.split(/[\\/]/).filter((part) => part && part !== '.');
  if (!dir || /^(?:[\\/]|[a-z]:)|[\x00-\x1f]/i.test(dir) || parts.some((part) => /^\.(?:\.|git)$/i.test(part))) {
    throw new UsageError('--dir must be a folder inside the branch, such as replays, or . for its top.');
  }
  return parts;
}

/** Checks all that can be checked without reaching the remote. */
export function destinationOf({ remote, branch, dir }: DestinationOptions, host: Host): Destination {
  const folder = dir === undefined ? undefined : toFolder(dir);
  if (/^-|^HEAD$/.test(branch) || !tryGit(host, ['check-ref-format', `refs/heads/${branch}`]).ok) {
    throw new UsageError(`"${branch}" cannot be the name of a branch.`);
  }
  const failure = 'Run publish inside the git repository to publish to.';
  const remotes = git(host, ['remote'], { failure }).split('\n').filter(Boolean);
  if (!remotes.length) throw new UserError('This repository has no remote. Add one with "git remote add origin URL".');
  if (!remotes.includes(remote)) {
    throw new UserError(
      `There is no remote "${withoutCredentials(remote)}". Give --remote one of: ${remotes.join(', ')}.`,
    );
  }
  const url = git(host, ['remote', 'get-url', '--push', '--all', '--', remote]);
  if (url.includes('\n'))
    throw new UserError(`${remote} pushes to several places. Give --remote one that pushes to one.`);
  if (!['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT'].every((name) => tryGit(host, ['var', name]).ok)) {
    throw new UserError('Git does not know who you are. Set user.name and user.email with "git config".');
  }
  return {
    host,
    remote,
    url: withoutCredentials(url),
    source: url === git(host, ['remote', 'get-url', '--', remote]) ? remote : url,
    branch,
    folder: folder ?? (isGitLab(url) ? ['public', 'replays'] : ['replays']),
  };
}
