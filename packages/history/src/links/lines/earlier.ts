import { type Commit, commitsIn } from '../commit-log.ts';
import type { Repository } from '../repository.ts';
import { type Side, SLACK_MS } from './session-edit.ts';

/** A commit's change to one file. */
interface Change {
  hash: string;
  path: string;
  /** The end of the second in which the commit was first made. A rebase leaves it alone. */
  time: number;
}

/** What came before one commit. */
export interface Past {
  /** When an earlier commit last changed this file, or 0. */
  changedAt(path: string): number;
  /** When an earlier commit last added, or removed, this line in one of these files, or 0. */
  takenAt(key: number, side: Side, paths: string[]): number;
}

function append<Key>(map: Map<Key, Change[]>, key: Key, change: Change): void {
  const changes = map.get(key);
  if (!changes) map.set(key, [change]);
  else if (changes.at(-1) !== change) changes.push(change);
}

/** The history of some files that leads up to some commits, read from git once for all of them. */
export class EarlierCommits {
  private readonly byPath = new Map<string, Change[]>();
  private readonly byLine = { added: new Map<number, Change[]>(), removed: new Map<number, Change[]>() };
  private readonly parents = new Map<string, string[]>();

  constructor(repository: Repository, commits: Commit[], paths: Set<string>, since: number) {
    const tips = [...new Set(commits.flatMap(({ parent }) => parent ?? []))];
    if (!tips.length || !paths.size) return;
    const args = [`--since=@${Math.max(0, Math.floor((since - SLACK_MS) / 1000))} +0000`, '--stdin'];
    const input = [...tips, '--', ...paths].join('\n');
    for (const { hash, authorTime, files } of commitsIn(repository, ['--no-merges', ...args], input))
      for (const file of files) {
        const change = { hash: hash ?? '', path: file.path, time: authorTime + 1000 };
        append(this.byPath, file.path, change);
        for (const side of ['added', 'removed'] as const)
          for (const { key } of file[side]) append(this.byLine[side], key, change);
      }
    // From a single tip, all that git listed came before it.
    if (tips.length === 1 || !this.byPath.size) return;
    for (const line of repository.git(['rev-list', '--parents', ...args], tips.join('\n')).split('\n')) {
      const [hash = '', ...parents] = line.split(' ');
      this.parents.set(hash, parents);
    }
  }

  before({ parent }: Commit): Past {
    const ancestors = new Set(parent ? [parent] : []);
    for (const hash of ancestors) for (const each of this.parents.get(hash) ?? []) ancestors.add(each);
    const isEarlier = (hash: string): boolean => !!parent && (!this.parents.size || ancestors.has(hash));
    const latest = (changes: Change[] | undefined, paths: string[]): number =>
      (changes ?? []).reduce(
        (last, { hash, path, time }) => (time > last && paths.includes(path) && isEarlier(hash) ? time : last),
        0,
      );
    return {
      changedAt: (path) => latest(this.byPath.get(path), [path]),
      takenAt: (key, side, paths) => latest(this.byLine[side].get(key), paths),
    };
  }
}
