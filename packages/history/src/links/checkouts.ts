import { dirname, join } from 'node:path';
import type { Listing } from '@vibe-replay/discovery';
import { baseName, escapeRegExp, isInside, pathKey, relativePath, withoutWorktree } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import { type Writes, wholePath } from '../facts/writes.ts';
import { checkoutOf } from '../projects/clones.ts';
import type { Projects } from '../projects/projects.ts';
import type { Commit } from './commit-log.ts';
import { sharedLines } from './lines/shared-lines.ts';
import { Repository, realPlace } from './repository.ts';

const USUAL_BRANCHES = ['main', 'master', 'develop', 'dev', 'trunk', 'HEAD'];

function memoised<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key) as Value;
}

const namesIn = ({ commits, branch, startCommit }: Writes): string[] => [
  ...(startCommit ? [startCommit] : []),
  ...commits.flatMap(({ sha }) => sha ?? []),
  ...(branch && /^\S+$/.test(branch) && !USUAL_BRANCHES.includes(branch) ? [`refs/heads/${branch}`] : []),
];

/**
 * Tells which folders in sessions are, or were, checkouts of one repository. The same lines in another project are no link.
 * `Projects` says whose a session is. Where it cannot, a folder's name will do here, since the lines must match as well.
 */
export class Checkouts {
  private readonly roots: string[];
  private readonly names: string[];
  /** Whether each session is this project's or another repository's. Missing where that is not known. */
  private readonly isOwn = new Map<Writes, boolean>();

  constructor(
    private readonly repository: Repository,
    private readonly sessions: Map<Listing, Writes>,
    projects: Projects,
  ) {
    const own = projects.at(repository.root);
    for (const [listing, writes] of sessions) {
      const project = projects.of(listing);
      if (project?.isRepository) this.isOwn.set(writes, project === own);
    }
    const worktrees = repository
      .lines(['worktree', 'list', '--porcelain'])
      .flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? []);
    this.roots = [repository.root, ...worktrees];
    const folders = [dirname(repository.commonDir), repository.root, own?.name ?? []].flat();
    this.names = [...new Set(folders.map((folder) => baseName(folder).toLowerCase()))];
  }

  /** Null where the folder is not on this disk. */
  private readonly isOnDisk = memoised((folder): boolean | null => {
    if (this.roots.some((root) => pathKey(root) === pathKey(folder))) return true;
    if (!statOf(folder)) return null;
    const other = statOf(join(folder, '.git')) && Repository.find(this.repository.host, folder);
    return (
      !!other && (other.commonDir === this.repository.commonDir || other.hashOf(this.firstCommit('HEAD')) !== null)
    );
  });

  /** The first commit of a history, which a clone has too. */
  private readonly firstCommit = memoised(
    (tip) => this.repository.ask(['rev-list', '--max-parents=0', tip])?.match(/\w+/)?.[0] ?? '',
  );

  private known: Set<string> | undefined;

  /** Which of the sessions' commits and branches this repository has, asked of git all at once. */
  private has(name: string): boolean {
    if (!this.known) {
      const names = [...new Set([...this.sessions.values()].flatMap(namesIn))];
      const answers = this.repository.git(['cat-file', '--batch-check=%(objecttype)'], names.join('\n')).split('\n');
      this.known = new Set(names.filter((_, index) => answers[index] === 'commit'));
    }
    return this.known.has(name);
  }

  private tracked: Set<string> | undefined;
  private readonly fits = new Map<Writes, (folder: string) => number>();

  /** How many of a session's edits would be to this repository's files, if this folder were the checkout. */
  private fitOf(folder: string, writes: Writes): number {
    const tracked = this.tracked ?? new Set(this.repository.git(['ls-files', '-z']).split('\0'));
    this.tracked = tracked;
    const fit =
      this.fits.get(writes) ??
      memoised((top) => writes.edits.filter(({ path }) => tracked.has(relativePath(path, top))).length);
    this.fits.set(writes, fit);
    return fit(folder);
  }

  /** A session of this project can have run below the checkout's top or above it. Its edits show which folder that was. */
  private isTop(folder: string, writes: Writes, isSubfolder: boolean): boolean {
    const parts = (writes.cwd ?? '').split(/[\\/]/);
    const best = Math.max(...parts.map((_, index) => this.fitOf(parts.slice(0, index + 1).join('/'), writes)));
    if (isSubfolder) return this.fitOf(folder, writes) > best;
    return this.fitOf(folder, writes) >= best && !this.roots.some((root) => isInside(folder, root));
  }

  /** A worktree that was removed, a project that was moved, or another machine's clone. */
  private wasCheckout(folder: string, writes: Writes): boolean {
    const [name = '', parent = '', above = ''] = folder.toLowerCase().split(/[\\/]/).reverse();
    // Otherwise `docs/README.md` there would pass for `README.md` here.
    const isSubfolder = !!writes.cwd && isInside(folder, writes.cwd) && !isInside(writes.cwd, folder);
    const isOwn = this.isOwn.get(writes);
    if (writes.cwd && isInside(writes.cwd, folder) && isOwn !== undefined)
      // A fork has an origin of its own, and still shares the commits.
      return isOwn
        ? this.isTop(folder, writes, false)
        : namesIn(writes).some((each) => !each.startsWith('refs/') && this.has(each));
    if (this.names.includes(name) || (isOwn && isSubfolder && this.isTop(folder, writes, true))) return true;
    if (isSubfolder && !/worktree/.test(`${parent}/${name}`)) return false;
    const isWorktreeOf = (own: string): boolean =>
      (parent === own && /worktree|workspaces/.test(above)) ||
      new RegExp(`/${escapeRegExp(own)}/?[-._]?worktrees?[-/.]`).test(`/${above}/${parent}/${name}/`);
    return this.names.some(isWorktreeOf) || namesIn(writes).some((each) => this.has(each));
  }

  private isCheckout(folder: string, writes: Writes): boolean {
    const top = withoutWorktree(folder);
    return !!this.byLines.get(top)?.isCheckout || (this.isOnDisk(top) ?? this.wasCheckout(top, writes));
  }

  /** The folder that would be the checkout, if a path in a session were this file of the repository. */
  private folderOf(path: string, file: string, writes: Writes): string | null {
    const whole = wholePath(path, writes);
    const folder = whole.slice(0, -file.length - 1);
    return pathKey(whole) === pathKey(`${folder}/${file}`) ? folder : null;
  }

  /** Whether a path in a session is this file of the repository. */
  isFile(path: string, file: string, writes: Writes): boolean {
    const folder = this.folderOf(path, file, writes);
    return folder !== null && this.isCheckout(folder, writes);
  }

  /** Whether a path lies in some other repository on this disk. */
  isForeign(path: string, writes: Writes): boolean {
    const top = checkoutOf(wholePath(path, writes), this.repository.host);
    return top !== null && !this.isOnDisk(top);
  }

  /** Folders of which nothing else is known, and the commit with whose files their lines were last compared. */
  private readonly byLines = new Map<string, { isCheckout: boolean; commit: Commit }>();

  /** Takes the folder of a path for a checkout, if what sessions wrote there is what this commit's files hold. */
  judgeByLines(path: string, file: string, writes: Writes, commit: Commit): void {
    const folder = this.folderOf(path, file, writes);
    if (folder === null || this.isCheckout(folder, writes)) return;
    const top = withoutWorktree(folder);
    if (this.byLines.get(top)?.commit === commit) return;
    const isTaken = checkoutOf(top, this.repository.host) !== null;
    const shared = isTaken ? null : sharedLines(this.repository, commit, folder, this.sessions.values());
    // Projects from one template share a few files. A remote of another name can be a fork's, or an earlier one.
    const isCheckout = shared === 'much' || (shared === 'most' && this.isOwn.get(writes) !== false);
    this.byLines.set(top, { isCheckout, commit });
  }

  /** Whether a session ran in a checkout, below one or just above one. */
  ranNear(writes: Writes): boolean {
    const { cwd } = writes;
    if (!cwd) return false;
    const real = statOf(cwd) ? realPlace(cwd).path : cwd;
    return (
      this.isOwn.get(writes) ||
      this.roots.some((root) => isInside(real, root) || pathKey(dirname(root)) === pathKey(real)) ||
      this.isCheckout(cwd, writes) ||
      (!statOf(cwd) &&
        cwd
          .toLowerCase()
          .split(/[\\/]/)
          .slice(-3)
          .some((name) => this.names.includes(name)))
    );
  }
}
