import { join } from 'node:path';
import { type Listing, readText, refuseOversized, statOf } from '@vibe-replay/discovery';
import { linesOf, plural, UserError } from '@vibe-replay/model';
import type { Library } from '../library.ts';
import { type Commit, commitsAt, commitsIn, DIFF, lineOf, parseDiff, unquoted } from './commit-log.ts';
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
  repository.ask(['cat-file', '-e', `HEAD:${path}`]) !== null;

/** What the working tree adds to a file, as if it were committed now. */
function uncommitted(repository: Repository, path: string): Commit {
  const now = repository.host.now();
  const untracked = (): Commit['files'] => {
    const lines = statOf(join(repository.root, path)) ? linesIn(repository, path) : [];
    return [
      {
        path,
        oldPath: path,
        isNew: true,
        removed: [],
        added: lines.flatMap((text, index) => (text.trim() ? lineOf(text, index + 1) : [])),
      },
    ];
  };
  const files = isCommitted(repository, path)
    ? parseDiff(repository.git(['diff', ...DIFF, 'HEAD', '--', path]))
    : untracked();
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
  const links = commits.flatMap((commit) => linker.linksOf(commit, commit));
  const others = new Map<Listing, string[]>();
  for (const name of new Set([path, ...history.flatMap(({ files }) => files.map((file) => file.path))]))
    for (const { listing, step } of linker.authorship.editsOf(name))
      if (!links.some((link) => link.listing === listing)) others.set(listing, [...(others.get(listing) ?? []), step]);
  for (const [listing, steps] of others) {
    const reason = `a guess: made ${plural(steps.length, 'edit')} to this file, which ${history.length < MAX_FILE_COMMITS ? 'no commit here' : `none of its last ${MAX_FILE_COMMITS} commits`} has`;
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

/** Each line's commit, with its name and number there. Changes of spacing and moves within the file are looked through. */
function blame({
  repository,
  path,
  first,
  last,
}: Target & { kind: 'lines' }): { hash: string; path: string; number: number }[] {
  const count = linesIn(repository, path).length;
  if (first < 1 || last < first || first > count)
    throw new UserError(
      `${path} has no line ${first > count || first < 1 ? first : last}: it has ${plural(count, 'line')}.`,
    );
  const end = Math.min(last, count);
  if (!isCommitted(repository, path))
    return Array.from({ length: end - first + 1 }, (_, index) => ({ hash: '', path, number: first + index }));
  const args = ['--line-porcelain', '-w', '-M', `-L${first},${end}`, '--', path];
  // A global `blame.ignoreRevsFile` fails in every repository that lacks the file.
  const output = repository.ask(['blame', ...args]) ?? repository.git(['blame', '--no-ignore-revs-file', ...args]);
  return [...output.matchAll(/^([0-9a-f]{40,}) (\d+) [\s\S]*?^filename (.*)/gm)].map(
    ([, hash = '', number, name = '']) => ({
      hash: /^0+$/.test(hash) ? '' : hash,
      path: unquoted(name),
      number: Number(number),
    }),
  );
}

function ofLines(linker: Linker, target: Target & { kind: 'lines' }): Answer {
  const { repository } = target;
  const lines = blame(target);
  const committed = commitsAt(repository, [...new Set(lines.flatMap(({ hash }) => hash || []))]);
  const commits = [...(lines.some(({ hash }) => !hash) ? [uncommitted(repository, target.path)] : []), ...committed];
  const links = commits.flatMap((commit) => {
    const own = lines.filter(({ hash }) => hash === (commit.hash ?? ''));
    const focus = { path: own[0]?.path ?? '', numbers: own.map(({ number }) => number) };
    return linker.linksOf(commit, { ...commit, files: commit.files.filter(({ path }) => path === focus.path) }, focus);
  });
  return { commits, links };
}

/** The sessions behind commits, a file or some of its lines. Newest commit first, and its strongest link first. */
export async function why(library: Library, target: Target, listings?: Listing[]): Promise<Answer> {
  const linker = await Linker.open(library, target.repository, listings);
  const ofCommits = (commits: Commit[]): Answer => ({
    commits,
    links: commits.flatMap((commit) => linker.linksOf(commit)),
  });
  const { commits, links } =
    target.kind === 'commits'
      ? ofCommits(commitsAt(target.repository, target.hashes))
      : target.kind === 'file'
        ? ofFile(linker, target.repository, target.path)
        : ofLines(linker, target);
  return { commits, links: await linker.explained(links) };
}
