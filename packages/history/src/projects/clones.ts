import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { grouped, isInside, UserError } from '@vibe-replay/model';
import { entriesOf, type Host, readText, statOf } from '@vibe-replay/platform';
import { Repository, realPlace } from '../links/repository.ts';
import type { KnownCommit } from './clues.ts';
import { remoteKey, subjectKey } from './keys.ts';

/** A repository on this disk, with all its worktrees. */
export interface Clone {
  /** Equal for the clones of one project: its origin, or for want of one its first commit. */
  id: string;
  /** The main checkout. */
  root: string;
  /** The remotes that sessions in it may have recorded: its origin, and for a fork its upstream. */
  remotes: string[];
  /** Only where it has no origin. */
  firstCommit?: string;
  repository: Repository;
}

/** A rebase keeps the time at which a commit was first made, which is this soon after its command began. */
const LONGEST_CALL_MS = 10 * 60_000;
const SLACK_MS = 5000;

const hasGit = (folder: string): boolean => !!statOf(join(folder, '.git'));

/** The top of the checkout that holds a path. For a folder that is gone, the nearest that is left decides. */
export function checkoutOf(path: string, host: Host): string | null {
  // A relative path, or another system's, would be taken for one below the working directory.
  if (!isAbsolute(path)) return null;
  const real = realPlace(path);
  let top = real.folder;
  while (!hasGit(top) && dirname(top) !== top) top = dirname(top);
  // A home that is a repository of dotfiles says nothing of the folders in it.
  return hasGit(top) && (top === real.path || !isInside(realPlace(host.home).path, top)) ? top : null;
}

export const checkoutsIn = (folder: string): string[] => entriesOf(folder).filter(hasGit);

/** Each commit's hash, the time at which it was first made, and its subject. */
function logOf(repository: Repository, args: string[], input?: string): (KnownCommit & { sha: string })[] {
  const log = repository.ask(['log', '--format=%H %at %s', ...args], input) ?? '';
  return [...log.matchAll(/^(\w+) (\d+) (.*)/gm)].map(([, sha = '', seconds, subject = '']) => ({
    sha,
    subject: subjectKey(subject),
    time: Number(seconds) * 1000,
  }));
}

/** Those of these commits that a clone has under the same hash. */
export function commitsIn({ repository }: Clone, commits: KnownCommit[]): KnownCommit[] {
  const hashed = commits.filter(({ sha }) => /^[0-9a-f]{7,64}$/.test(sha ?? ''));
  if (!hashed.length) return [];
  const answers = repository.ask(['cat-file', '--batch-check'], hashed.map(({ sha }) => sha).join('\n')) ?? '';
  const present = answers.match(/^\w+(?= commit )/gm);
  if (!present) return [];
  const byStart = grouped(logOf(repository, ['--no-walk', '--stdin'], present.join('\n')), ({ sha }) =>
    sha.slice(0, 7),
  );
  return hashed.filter(({ sha, subject }) =>
    byStart
      .get(sha?.slice(0, 7) ?? '')
      ?.some((found) => found.sha === sha || (found.sha.startsWith(sha ?? '') && found.subject === subject)),
  );
}

/** Those that it has by subject and time: rebased ones, and those whose hash was never printed. */
export function rewrittenIn({ repository }: Clone, commits: KnownCommit[]): KnownCommit[] {
  const earliest = commits.reduce((least, { time }) => Math.min(least, time ?? least), Number.POSITIVE_INFINITY);
  if (!Number.isFinite(earliest)) return [];
  const since = `--since=${new Date(earliest - SLACK_MS).toISOString()}`;
  const bySubject = grouped(logOf(repository, ['--all', since]), ({ subject }) => subject);
  return commits.filter(({ subject, time }) =>
    bySubject.get(subject)?.some((found) => {
      const delay = (found.time ?? 0) - (time ?? 0);
      return delay >= -SLACK_MS && delay <= LONGEST_CALL_MS;
    }),
  );
}

/** The repositories on this disk that have been asked about. */
export class Clones {
  private readonly byCheckout = new Map<string, Clone | null>();
  private readonly byCommonDir = new Map<string, Clone>();

  constructor(private readonly host: Host) {}

  get all(): Clone[] {
    return [...this.byCommonDir.values()];
  }

  /** The clone that holds a path. */
  at(path: string): Clone | null {
    const top = checkoutOf(path, this.host);
    if (top === null) return null;
    if (!this.byCheckout.has(top)) this.byCheckout.set(top, this.open(top));
    return this.byCheckout.get(top) ?? null;
  }

  private open(top: string): Clone | null {
    try {
      const repository = Repository.find(this.host, top);
      return repository && (this.byCommonDir.get(repository.commonDir) ?? this.add(repository));
    } catch (error) {
      // Without git, sessions are still told apart by their folders and recorded remotes.
      if (error instanceof UserError) return null;
      throw error;
    }
  }

  private add(repository: Repository): Clone {
    const { commonDir } = repository;
    const listed = (repository.ask(['remote', '-v']) ?? '').matchAll(/^(\S+)\t(.+) \(fetch\)/gm);
    const urls = new Map([...listed].map(([, name, url]) => [name, url]));
    const origin = urls.get('origin') ?? [...urls.values()][0];
    const root = basename(commonDir) === '.git' ? dirname(commonDir) : repository.root;
    const remotes = [origin, urls.get('upstream')].flatMap((url) => remoteKey(url) ?? []);
    const clone: Clone = { id: commonDir, root, remotes, repository };
    // It is known before its origin is opened, since two folders can each be the other's origin.
    this.byCommonDir.set(commonDir, clone);
    if (origin) clone.id = remoteKey(origin) ?? this.idOfPath(resolve(root, origin.replace(/^file:\/\//, '')));
    else {
      clone.firstCommit = repository.ask(['rev-list', '--max-parents=0', 'HEAD'])?.match(/\w+/g)?.at(-1);
      clone.id = clone.firstCommit ?? commonDir;
    }
    return clone;
  }

  /** A clone of a checkout is that checkout's project. A bare repository is known by its place. */
  private idOfPath(origin: string): string {
    const path = realPlace(origin).path.replace(/[\\/]\.git$/, '');
    return (hasGit(path) && this.at(path)?.id) || path;
  }

  /** Git remembers a worktree whose folder was deleted, until it is pruned. */
  worktrees(): [folder: string, clone: Clone][] {
    return this.all.flatMap((clone) =>
      entriesOf(join(clone.repository.commonDir, 'worktrees')).flatMap((entry): [string, Clone][] => {
        const link = statOf(join(entry, 'gitdir')) && readText(join(entry, 'gitdir')).trim();
        return link ? [[dirname(resolve(entry, link)), clone]] : [];
      }),
    );
  }

  /** Gives a copy without an origin to the one project that has its history. Those from one template have several. */
  joinCopies(): void {
    const starts = this.all.flatMap(({ firstCommit }) =>
      firstCommit ? { sha: firstCommit, subject: null, time: null } : [],
    );
    const holders = this.all
      .filter(({ id }) => !starts.some(({ sha }) => sha === id))
      .flatMap((clone) => commitsIn(clone, starts).map(({ sha }) => ({ sha, id: clone.id })));
    for (const clone of this.all) {
      const [only, other] = new Set(holders.filter(({ sha }) => sha === clone.id).map(({ id }) => id));
      if (only && !other) clone.id = only;
    }
  }
}
