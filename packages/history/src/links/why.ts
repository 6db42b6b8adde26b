import { join } from 'node:path';
import type { Listing } from '@vibe-replay/discovery';
import { linesOf, plural, UserError } from '@vibe-replay/model';
import { readText, refuseOversized, statOf } from '@vibe-replay/platform';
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
  repository.ask(['rev-parse', '--verify', '--quiet', `HEAD:${path}`]) !== null;

/** What the working tree adds to a file, as if it were committed now. */
function uncommitted(repository: Repository, path: string, isTracked = isCommitted(repository, path)): Commit {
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
  const links = commits.flatMap((commit) => linker.linksOf(commit, commit));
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

/**
 * Each line's commit, with its name and number there. Changes of spacing and moves within the file are looked through.
 * Null if a partial clone lacks the earlier versions.
 */
function blame({
  repository,
  path,
  first,
  last,
}: Target & { kind: 'lines' }): { hash: string; path: string; number: number }[] | null {
  const count = linesIn(repository, path).length;
  if (first < 1 || last < first || first > count)
    throw new UserError(
      `${path} has no line ${first > count || first < 1 ? first : last}: it has ${plural(count, 'line')}.`,
    );
  const end = Math.min(last, count);
  if (!isCommitted(repository, path))
    return Array.from({ length: end - first + 1 }, (_, index) => ({ hash: '', path, number: first + index }));
  const args = ['--line-porcelain', '--no-textconv', '-w', '-M', `-L${first},${end}`, '--', path];
  // A global `blame.ignoreRevsFile` fails in every repository that lacks the file.
  const plain = ['blame', '--no-ignore-revs-file', ...args];
  const output =
    repository.ask(['blame', ...args]) ?? (repository.isPartial() ? repository.ask(plain) : repository.git(plain));
  if (output === null) return null;
  return [...output.matchAll(/^([0-9a-f]{40,}) (\d+) [\s\S]*?^filename (.*)/gm)].map(
    ([, hash = '', number, name = '']) => ({
      hash: /^0+$/.test(hash) ? '' : hash,
      path: unquoted(name),
      number: Number(number),
    }),
  );
}

/** Without the commits behind some lines, their text can still be found in the sessions' edits. */
function ofUnblamedLines(linker: Linker, { repository, path, first, last }: Target & { kind: 'lines' }): Answer {
  const whole = {
    ...uncommitted(repository, path, false),
    parent: null,
    subject: 'In an unknown commit',
    lacksContents: true,
  };
  const numbers = linesIn(repository, path)
    .map((_, index) => index + 1)
    .slice(first - 1, last);
  return { commits: [whole], links: linker.linksOf(whole, whole, { path, numbers }) };
}

function ofLines(linker: Linker, target: Target & { kind: 'lines' }): Answer {
  const { repository } = target;
  const lines = blame(target);
  if (!lines) return ofUnblamedLines(linker, target);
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
