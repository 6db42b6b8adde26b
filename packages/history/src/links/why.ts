import { join } from 'node:path';
import type { Listing } from '@vibe-replay/discovery';
import { grouped, linesOf, plural, UserError } from '@vibe-replay/model';
import { readText, refuseOversized, statOf } from '@vibe-replay/platform';
import type { Library } from '../library.ts';
import { type Commit, commitsAt, commitsIn, DIFF, lineOf, NO_LINES, parseDiff } from './commit-log.ts';
import { blame, followed } from './lines/blame.ts';
import { type Link, Linker } from './linker.ts';
import type { Repository } from './repository.ts';
import type { Target } from './target.ts';

export interface Answer {
  /** Those that were looked at, linked or not. */
  commits: Commit[];
  links: Link[];
}

const MAX_FILE_COMMITS = 200;
const MAX_UNTRACKED_BYTES = 20_000_000;

function linesIn({ root }: Repository, path: string): string[] {
  refuseOversized(join(root, path), MAX_UNTRACKED_BYTES);
  return linesOf(readText(join(root, path)));
}

const isCommitted = (repository: Repository, path: string): boolean =>
  repository.ask(['rev-parse', '--verify', '--quiet', `HEAD:${path}`]) !== null;

/** What the working tree adds to a file, as if it were committed now. */
function uncommitted(repository: Repository, path: string, isTracked = isCommitted(repository, path)): Commit {
  const now = repository.host.now();
  const untracked = (): Commit['files'] => {
    const lines = statOf(join(repository.root, path)) ? linesIn(repository, path) : [];
    const added = lines.flatMap((text, index) => (text.trim() ? lineOf(text, index + 1) : []));
    return [{ ...NO_LINES, path, oldPath: path, isNew: true, added, after: added }];
  };
  const files = isTracked ? parseDiff(repository.git(['diff', ...DIFF, 'HEAD', '--', path])) : untracked();
  return {
    hash: null,
    parent: repository.hashOf('HEAD'),
    author: '',
    authorTime: now,
    commitTime: now,
    subject: 'Not committed yet',
    body: '',
    note: '',
    files,
  };
}

function ofFile(linker: Linker, repository: Repository, path: string): Answer {
  const working = uncommitted(repository, path);
  const history = working.parent
    ? commitsIn(repository, ['--follow', '--no-merges', `--max-count=${MAX_FILE_COMMITS}`, 'HEAD', '--', path])
    : [];
  const commits = [
    ...(working.files.some(({ added, removed }) => added.length + removed.length) ? [working] : []),
    ...history,
  ];
  // Each holds only this file's part.
  linker.authorship.prepare(commits);
  const links = commits.flatMap((commit) => linker.linksOf(commit));
  const others = new Map<Listing, string[]>();
  for (const name of new Set([path, ...history.flatMap(({ files }) => files.map((file) => file.path))]))
    for (const { listing, step } of linker.authorship.editsOf(name))
      if (!links.some((link) => link.listing === listing)) others.set(listing, [...(others.get(listing) ?? []), step]);
  const searched =
    history.length < MAX_FILE_COMMITS ? 'no commit here' : `none of its last ${MAX_FILE_COMMITS} commits`;
  const absence = history.some(({ lacksContents }) => lacksContents) ? '' : `, which ${searched} has`;
  for (const [listing, steps] of others) {
    const reason = `a guess: made ${plural(steps.length, 'edit')} to this file${absence}`;
    links.push({
      sessionId: listing.id,
      listing,
      step: steps.at(-1) ?? null,
      commit: null,
      evidence: 'guess',
      confidence: 0.3,
      reason,
      files: [path],
    });
  }
  return { commits, links };
}

/** Without the commits behind some lines, their text can still be found in the sessions' edits. */
function ofUnblamedLines(linker: Linker, repository: Repository, path: string, numbers: number[]): Answer {
  const whole = {
    ...uncommitted(repository, path, false),
    parent: null,
    subject: 'In an unknown commit',
    lacksContents: true,
  };
  return { commits: [whole], links: linker.linksOf(whole, whole, { path, numbers }) };
}

function ofLines(linker: Linker, { repository, path, first, last }: Target & { kind: 'lines' }): Answer {
  const count = linesIn(repository, path).length;
  if (first < 1 || last < first || first > count)
    throw new UserError(
      `${path} has no line ${first > count || first < 1 ? first : last}: it has ${plural(count, 'line')}.`,
    );
  const numbers = Array.from({ length: Math.min(last, count) - first + 1 }, (_, index) => first + index);
  const blamed = isCommitted(repository, path)
    ? blame(repository, null, path, numbers)
    : numbers.map((number) => ({ hash: '', path, number }));
  if (!blamed) return ofUnblamedLines(linker, repository, path, numbers);
  const working = blamed.some((place) => place?.hash === '') ? [uncommitted(repository, path)] : [];
  const places = followed(repository, linker.authorship, blamed, working).flatMap((place) => place ?? []);
  const byCommit = grouped(places, ({ commit }) => commit);
  const commits = [...byCommit.keys()].sort((a, b) => Number(!b.hash) - Number(!a.hash) || b.commitTime - a.commitTime);
  const links = commits.flatMap((commit) => {
    const all = [...grouped(byCommit.get(commit) ?? [], (place) => place.path)].flatMap(([name, own]) =>
      linker.linksOf(commit, commit, { path: name, numbers: own.map(({ number }) => number) }),
    );
    return all.filter((link) => link === all.find(({ sessionId }) => sessionId === link.sessionId));
  });
  return { commits, links };
}

/** The sessions behind commits, a file or some of its lines. Newest commit first, and its strongest link first. */
export async function why(library: Library, target: Target, listings?: Listing[]): Promise<Answer> {
  const linker = await Linker.open(library, target.repository, listings);
  const ofCommits = (commits: Commit[]): Answer => ({
    commits,
    links: linker.linksOfAll(commits),
  });
  const { commits, links } =
    target.kind === 'commits'
      ? ofCommits(commitsAt(target.repository, target.hashes))
      : target.kind === 'file'
        ? ofFile(linker, target.repository, target.path)
        : ofLines(linker, target);
  return { commits, links: await linker.explained(links) };
}
