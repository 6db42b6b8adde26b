import type { Listing } from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import { nameOf } from '../../facts/spelled-out.ts';
import type { Writes } from '../../facts/writes.ts';
import type { Checkouts } from '../checkouts.ts';
import type { ChangedFile, Commit, Line } from '../commit-log.ts';
import { Passage, phrasesOf } from './passage.ts';
import { isPlanFor, keysOf, linesOn, type SessionEdit, type Side } from './session-edit.ts';

/** The edits that could have made one side of a file's diff. */
export interface Candidates {
  commit: Commit;
  file: ChangedFile;
  /** By key, the edits of this file that have the line. */
  exact: Map<number, SessionEdit[]>;
  /** Those that have its words, wrapped otherwise or inside a script. */
  reworded: Map<Line, SessionEdit[]>;
  /** By key, the plans and the edits of other files that have it. */
  elsewhere: Map<number, SessionEdit[]>;
}

const FEWEST_ELSEWHERE = 3;
const SHORTEST_ELSEWHERE = 80;

function byKey(lines: Line[], edits: SessionEdit[], side: Side): Map<number, SessionEdit[]> {
  const writers = new Map<number, SessionEdit[]>(lines.map(({ key }) => [key, []]));
  for (const edit of edits)
    for (const key of keysOf(edit, side)) {
      const own = writers.get(key);
      if (own && own.at(-1) !== edit) own.push(edit);
    }
  return writers;
}

/** Every session's edits, by the names of their files. */
export class EditIndex {
  private readonly all: SessionEdit[] = [];
  private readonly byName = new Map<string, SessionEdit[]>();
  private readonly passages = new Map<SessionEdit, Passage>();

  /** Where a fork repeats an edit, the session that comes first in `sessions` gets it. */
  constructor(
    private readonly checkouts: Checkouts,
    sessions: Map<Listing, Writes>,
  ) {
    for (const [listing, writes] of sessions)
      for (const edit of writes.edits) {
        const own = Object.assign(edit, { listing, writes });
        this.all.push(own);
        for (const name of edit.names ?? [nameOf(edit.path)]) {
          const edits = this.byName.get(name) ?? [];
          edits.push(own);
          this.byName.set(name, edits);
        }
      }
  }

  /** The edits of files with this file's name, in whatever project. */
  namesakesOf = (path: string): SessionEdit[] => this.byName.get(nameOf(path)) ?? [];

  /** Placing a folder can take a call to git, so this is asked last. */
  isOf = (edit: SessionEdit, path: string): boolean =>
    edit.names ? this.checkouts.ranNear(edit.writes) : this.checkouts.isFile(edit.path, path, edit.writes);

  private passageOf(edit: SessionEdit): Passage {
    const passage = this.passages.get(edit) ?? new Passage(edit.wording.split('\n'));
    this.passages.set(edit, passage);
    return passage;
  }

  /** The candidates among the file's own edits. `isInTime` says which came before the commit. */
  inFile(commit: Commit, file: ChangedFile, side: Side, isInTime: (edit: SessionEdit) => boolean): Candidates {
    const lines = linesOn(file, side);
    const paths = [...new Set([file.path, file.oldPath])];
    const namesakes = lines.length ? [...new Set(paths.flatMap(this.namesakesOf))].filter(isInTime) : [];
    const placed = new Map<SessionEdit, boolean>();
    const isOwn = (edit: SessionEdit): boolean => {
      const is = placed.get(edit) ?? paths.some((path) => this.isOf(edit, path));
      placed.set(edit, is);
      return is;
    };
    const exact = byKey(lines, namesakes, side);
    for (const edit of new Set(lines.flatMap(({ key, isTelling }) => (isTelling && exact.get(key)) || [])))
      this.checkouts.judgeByLines(edit.path, file.path, edit.writes, commit);
    for (const [key, edits] of exact) exact.set(key, edits.filter(isOwn));

    const reworded = new Map<Line, SessionEdit[]>();
    const isOpen = ({ key, isTelling }: Line): boolean =>
      isTelling && !!exact.get(key)?.every(({ action }) => action === 'write');
    const phrases = side === 'added' && namesakes.length && lines.some(isOpen) ? phrasesOf(lines) : [];
    for (const phrase of phrases.filter(({ line }) => isOpen(line))) {
      const has = (edit: SessionEdit): boolean => {
        if (placed.get(edit) === false || exact.get(phrase.line.key)?.includes(edit)) return false;
        const passage = this.passageOf(edit);
        return passage.find(phrase) >= 0 || (!!edit.names && passage.quotes(phrase));
      };
      reworded.set(
        phrase.line,
        namesakes.filter((edit) => has(edit) && isOwn(edit)),
      );
    }
    return { commit, file, exact, reworded, elsewhere: new Map() };
  }

  /**
   * For lines that no edit of their file has, adds the plans and the edits of other files that hold a good run of
   * them: a file may have been renamed, or copied into place, before any commit.
   */
  addElsewhere(all: Candidates[], isInTime: (edit: SessionEdit, commit: Commit) => boolean): void {
    const open = all.flatMap((candidates) =>
      candidates.file.added
        .filter(
          (line) => line.isTelling && !candidates.exact.get(line.key)?.length && !candidates.reworded.get(line)?.length,
        )
        .map((line) => ({ candidates, line })),
    );
    if (open.length < FEWEST_ELSEWHERE) return;
    const wanted = grouped(open, ({ line }) => line.key);
    const sources = new Map<Candidates, SessionEdit[]>();
    const add = (candidates: Candidates, edit: SessionEdit): void => {
      sources.set(candidates, [...(sources.get(candidates) ?? []), edit]);
    };
    for (const edit of this.all) {
      const keys = keysOf(edit, 'added');
      if (keys.length < FEWEST_ELSEWHERE || !keys.some((key) => wanted.has(key))) continue;
      const hits = [...new Set(keys)].flatMap((key) => wanted.get(key) ?? []);
      const short: Candidates[] = [];
      const carriedOut = new Set<Commit>();
      for (const [candidates, own] of grouped(hits, (hit) => hit.candidates)) {
        const { commit, file, exact } = candidates;
        const lines = [...new Map(own.map(({ line }) => [line.key, line])).values()];
        if (
          lines.length < FEWEST_ELSEWHERE ||
          lines.reduce((sum, { length }) => sum + length, 0) < SHORTEST_ELSEWHERE
        ) {
          short.push(candidates);
          continue;
        }
        // Files of one kind share their opening lines, so it must be most of the edit or most of what the file got.
        const shared = keys.filter((key) => exact.has(key)).length;
        if (!isPlanFor(edit, file) && shared * 2 < Math.min(keys.length, file.added.length)) continue;
        if (!isInTime(edit, commit) || !this.checkouts.ranNear(edit.writes)) continue;
        if (edit.path && this.checkouts.isForeign(edit.path, edit.writes)) continue;
        add(candidates, edit);
        if (isPlanFor(edit, file)) carriedOut.add(commit);
      }
      // A plan that a commit carries out elsewhere is also behind a short change that it has whole.
      for (const candidates of short) {
        const { commit, file } = candidates;
        if (carriedOut.has(commit) && isPlanFor(edit, file) && file.added.every(({ key }) => keys.includes(key)))
          add(candidates, edit);
      }
    }
    for (const [candidates, edits] of sources) candidates.elsewhere = byKey(candidates.file.after, edits, 'added');
  }
}
