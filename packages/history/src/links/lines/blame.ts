import { grouped } from '@vibe-replay/model';
import { wordingOf } from '../../facts/line-key.ts';
import { type ChangedFile, type Commit, commitsAt, type Line, unquoted } from '../commit-log.ts';
import type { Repository } from '../repository.ts';
import type { Authorship } from './authorship.ts';
import { Passage, phrasesOf } from './passage.ts';

/** A line in the commit that added it. The hash is empty for uncommitted work. */
export interface Blamed {
  hash: string;
  path: string;
  number: number;
}

export interface Place {
  commit: Commit;
  path: string;
  number: number;
}

/** Where a line stood before a commit moved or reformatted it. */
type Source = Pick<Blamed, 'path' | 'number'>;

/** How many formatters and moves, one after another, are looked through. */
const MOST_HOPS = 5;
const SHORTEST_MOVE = 40;

const standsAlone = ({ isTelling, length }: Line): boolean => isTelling && length >= 20;

/**
 * Git's account of some lines, in their order, at a revision, over a range or in the working tree. Changes of spacing are looked
 * through unless `spacingCounts`, but never moves: `-M` takes any line that the file already had for one. Null if a
 * partial clone lacks the earlier versions.
 */
export function blame(
  repository: Repository,
  revision: string | null,
  path: string,
  numbers: number[],
  { spacingCounts = false } = {},
): (Blamed | null)[] | null {
  if (!numbers.length) return [];
  const range = `-L${numbers.reduce((a, b) => Math.min(a, b))},${numbers.reduce((a, b) => Math.max(a, b))}`;
  const spacing = spacingCounts ? [] : ['-w'];
  const args = ['--incremental', '--no-textconv', ...spacing, range, ...(revision ? [revision] : []), '--', path];
  // A global `blame.ignoreRevsFile` fails in every repository that lacks the file.
  const plain = ['blame', '--no-ignore-revs-file', ...args];
  // In a revision, a path can be a submodule's, which has no lines to blame.
  const output =
    repository.ask(['blame', ...args]) ??
    (revision || repository.isPartial() ? repository.ask(plain) : repository.git(plain));
  if (output === null) return null;
  const lines = new Map<number, Blamed>();
  const entries = output.matchAll(/^([0-9a-f]{40,}) (\d+) (\d+) (\d+)\n[\s\S]*?^filename (.*)/gm);
  for (const [, hash = '', then, now, count, name = ''] of entries) {
    const entry = { hash: /^0+$/.test(hash) ? '' : hash, path: unquoted(name) };
    for (let offset = 0; offset < Number(count); offset++)
      lines.set(Number(now) + offset, { ...entry, number: Number(then) + offset });
  }
  return numbers.map((number) => lines.get(number) ?? null);
}

/** The telling lines that a commit only reformatted or moved, by their numbers in this file. */
function carriedInto(file: ChangedFile, commit: Commit, authorship: Authorship): Map<number, Source> {
  const sources = new Map<number, Source>();
  if (file.before.length) {
    const passage = new Passage(file.before.map(({ text }) => wordingOf(text)));
    const found = phrasesOf(file.after).map((phrase) => ({
      line: phrase.line,
      old: file.before[passage.find(phrase)],
    }));
    // A hunk that was only reformatted has most of its lines from before.
    const isReformatted = (own: typeof found): boolean => own.filter(({ old }) => old).length * 2 >= own.length;
    const hunks = [...grouped(found, ({ line }) => line.hunk)];
    const reformatted = new Set(hunks.flatMap(([hunk, own]) => (isReformatted(own) ? hunk : [])));
    found.forEach(({ line, old }, index) => {
      if (!old) return;
      // New code often has a line that was removed elsewhere in the file. What was moved brings its neighbours along.
      const isInBlock = [found[index - 1], found[index + 1]].some(
        (each) => each?.line.hunk === line.hunk && each.old?.hunk === old.hunk,
      );
      const isInPlace = old.hunk === line.hunk && reformatted.has(line.hunk);
      if (isInPlace || isInBlock || !authorship.writerOf(commit, file.path, line.number))
        sources.set(line.number, { path: file.oldPath, number: old.number });
    });
  }
  // A session that itself writes lines into another file has the reasons for their being there.
  const open = file.added.filter((line) => {
    const kind = authorship.writerOf(commit, file.path, line.number)?.kind;
    return standsAlone(line) && !sources.has(line.number) && (!kind || kind === 'plan');
  });
  const wanted = new Set(open.map(({ key }) => key));
  for (const other of open.length ? commit.files : []) {
    const moved =
      other === file || !other.removed.some(({ key }) => wanted.has(key))
        ? []
        : other.before.filter(({ key }) => wanted.has(key));
    if (moved.reduce((sum, { length }) => sum + length, 0) < SHORTEST_MOVE) continue;
    const places = grouped(moved, ({ key }) => key);
    let last = 0;
    for (const line of open) {
      // Of several equal lines, the one that comes next is meant.
      const equal = places.get(line.key) ?? [];
      const old = equal.find(({ number }) => number > last) ?? equal[0];
      if (!old) continue;
      last = old.number;
      sources.set(line.number, { path: other.oldPath, number: last });
    }
  }
  return sources;
}

/** A blank line is taken for the line that was added after it, or else before it. `added` has no blank ones. */
export const speakerAmong = (added: Set<number>, number: number): number =>
  [0, 1, -1, 2, -2].map((offset) => number + offset).find((each) => added.has(each)) ?? number;

/** A file's part in a commit, for finding the line that speaks for another. */
class AddedLines {
  readonly sources: Map<number, Source>;
  private readonly numbers: Set<number>;

  constructor(file: ChangedFile, commit: Commit, authorship: Authorship) {
    this.sources = carriedInto(file, commit, authorship);
    this.numbers = new Set(file.after.map(({ number }) => number));
    // A stock line that was carried goes with a telling neighbour that was. Its own text could be from anywhere.
    const removed = new Set(
      commit.files.flatMap(({ before }) => (this.sources.size ? before.map(({ key }) => key) : [])),
    );
    const old = this.sources.size ? file.before.map(({ text }) => wordingOf(text)).join('') : '';
    for (const lines of [file.after, file.after.toReversed()])
      lines.forEach((line, index) => {
        const last = lines[index - 1];
        const source = last?.hunk === line.hunk && this.sources.get(last.number);
        if (!source || standsAlone(line) || this.sources.has(line.number)) return;
        const wording = wordingOf(line.text);
        if (wording && authorship.writerOf(commit, file.path, line.number)) return;
        if (removed.has(line.key) || old.includes(wording)) this.sources.set(line.number, source);
      });
  }

  speakerFor = (number: number): number => speakerAmong(this.numbers, number);
}

/**
 * Follows lines back through the commits that only reformatted them or moved them between files, to those that wrote
 * them. `known` are commits that need not be read again.
 */
export function followed(
  repository: Repository,
  authorship: Authorship,
  blamed: (Blamed | null)[],
  known: Commit[],
): (Place | null)[] {
  const commits = new Map(known.map((commit) => [commit.hash ?? '', commit]));
  const places: (Place | null)[] = blamed.map(() => null);
  let open = blamed.flatMap((line, index) => (line ? { ...line, index } : []));
  for (let hop = 0; open.length; hop++) {
    const hashes = [...new Set(open.map(({ hash }) => hash))];
    for (const commit of commitsAt(
      repository,
      hashes.filter((hash) => !commits.has(hash)),
    ))
      commits.set(commit.hash ?? '', commit);
    authorship.prepare(hashes.flatMap((hash) => commits.get(hash) ?? []));
    const carried: (Blamed & { index: number })[] = [];
    for (const lines of grouped(open, ({ hash, path }) => `${hash} ${path}`).values()) {
      const { hash = '', path = '' } = lines[0] ?? {};
      const commit = commits.get(hash);
      if (!commit) continue;
      const file = commit.files.find((each) => each.path === path);
      const added = file && new AddedLines(file, commit, authorship);
      for (const line of lines) {
        const number = added?.speakerFor(line.number) ?? line.number;
        places[line.index] = { commit, path, number };
        const source = added?.sources.get(number);
        if (source && commit.parent && hop < MOST_HOPS)
          carried.push({ ...source, hash: commit.parent, index: line.index });
      }
    }
    open = [...grouped(carried, ({ hash, path }) => `${hash} ${path}`).values()].flatMap((lines) => {
      const { hash = '', path = '' } = lines[0] ?? {};
      const earlier = blame(
        repository,
        hash,
        path,
        lines.map(({ number }) => number),
      );
      return lines.flatMap(({ index }, at) => (earlier?.[at] ? { ...earlier[at], index } : []));
    });
  }
  return places;
}
