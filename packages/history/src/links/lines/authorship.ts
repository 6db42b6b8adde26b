import type { Listing } from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import type { Writes } from '../../facts/writes.ts';
import type { Checkouts } from '../checkouts.ts';
import { type ChangedFile, type Commit, isGenerated, type Line } from '../commit-log.ts';
import type { Makers } from '../made-commit.ts';
import type { Repository } from '../repository.ts';
import { type Candidates, EditIndex } from './candidates.ts';
import { EarlierCommits, type Past } from './earlier.ts';
import { isPlanFor, keysOf, linesOn, type SessionEdit, type Side, SLACK_MS } from './session-edit.ts';
import { endingsOf, writersOf } from './writers.ts';

/** A changed line, and the edit that changed it so. */
export interface Match {
  file: ChangedFile;
  line: Line;
  edit: SessionEdit;
  /** False for a line that the commit only moved within its file. */
  isNew: boolean;
}

interface Findings extends Record<Side, Match[]> {
  recent: { file: ChangedFile; edit: SessionEdit }[];
}

const RECENT_MS = 24 * 3_600_000;
const ENOUGH_LENGTH = 25;
const RUN = { lines: 3, length: 100 };

/** Whether several telling lines stand together, with at most a stock line between any two. */
function hasRun(telling: Match[]): boolean {
  let run = { lines: 0, length: 0 };
  return telling.some(({ file, line }, index) => {
    const last = telling[index - 1];
    if (last?.file !== file || line.number - last.line.number > 2) run = { lines: 0, length: 0 };
    run = { lines: run.lines + 1, length: run.length + line.length };
    return run.lines >= RUN.lines && run.length >= RUN.length;
  });
}

/** Stray lines can coincide, even many. Most of the commit, most of one edit, or a passage cannot. */
function isConvincing(matches: Match[], total: number, side: Side): boolean {
  const telling = matches.filter(({ line }) => line.isTelling);
  if (!telling.length)
    return matches.length === total && matches.every(({ edit }) => keysOf(edit, side).length <= total);
  // A script has no lines of its own to count. That it names the file must do.
  const isMostOf = ([edit, own]: [SessionEdit, Match[]]): boolean =>
    own.length * 2 >= keysOf(edit, side).length &&
    own.reduce((sum, { line }) => sum + (line.isTelling ? line.length : 0), 0) >= ENOUGH_LENGTH;
  return matches.length * 2 >= total || hasRun(telling) || [...grouped(matches, ({ edit }) => edit)].some(isMostOf);
}

/** Which session wrote which line of a commit. */
export class Authorship {
  private readonly index: EditIndex;
  private readonly findings = new Map<Commit, Findings>();
  private readonly byNumber = new Map<Commit, Map<string, Map<number, SessionEdit>>>();

  constructor(
    private readonly repository: Repository,
    checkouts: Checkouts,
    sessions: Map<Listing, Writes>,
    private readonly makers: Makers,
  ) {
    this.index = new EditIndex(checkouts, sessions);
  }

  /** The edits that are known to be of this file. `mayMatter` is asked first. */
  editsOf(path: string, mayMatter: (edit: SessionEdit) => boolean = () => true): SessionEdit[] {
    return this.index.namesakesOf(path).filter((edit) => !edit.names && mayMatter(edit) && this.index.isOf(edit, path));
  }

  private isInTime = ({ time, action, listing, writes }: SessionEdit, commit: Commit): boolean => {
    if ((time ?? 0) <= commit.authorTime + SLACK_MS) return true;
    // However git's clock differs, what a session did before it made the commit came before the commit.
    const made = writes.commits.find(({ sha }) => sha && commit.hash?.startsWith(sha));
    if ((time ?? 0) <= (made?.time ?? 0)) return true;
    // An amend or squash may have taken it in. After a rebase, though, a whole file written again only repeats the lines.
    return (
      (time ?? 0) <= commit.commitTime + SLACK_MS &&
      (action !== 'write' || this.makers.of(commit).some((maker) => maker.listing === listing))
    );
  };

  /** Works out these commits together, since they share the history that git is asked for. */
  prepare(all: Commit[]): void {
    const commits = all.filter((commit) => !this.findings.has(commit));
    const on = (commit: Commit, side: Side): Candidates[] =>
      commit.files.map((file) => this.index.inFile(commit, file, side, (edit) => this.isInTime(edit, commit)));
    const work = commits.map((commit) => {
      const added = on(commit, 'added');
      const isRecent = ({ time }: SessionEdit): boolean =>
        !!time && time <= commit.authorTime + SLACK_MS && commit.authorTime - time < RECENT_MS;
      const recent = commit.files.flatMap((file) =>
        isGenerated(file) ? [] : this.editsOf(file.oldPath, isRecent).map((edit) => ({ file, edit })),
      );
      return { commit, added, removed: on(commit, 'removed'), recent };
    });
    this.index.addElsewhere(
      work.flatMap(({ added }) => added),
      this.isInTime,
    );

    const paths = new Set<string>();
    let since = Date.now();
    const note = (file: ChangedFile, edits: Iterable<SessionEdit[]>, isElsewhere = false): void => {
      for (const edit of new Set([...edits].flat())) {
        since = Math.min(since, edit.time ?? 0);
        for (const path of [file.oldPath, ...(isElsewhere ? endingsOf(edit.path) : [])]) paths.add(path);
      }
    };
    for (const { added, removed, recent } of work) {
      for (const { file, edit } of recent) note(file, [[edit]]);
      for (const { file, exact, reworded, elsewhere } of [...added, ...removed]) {
        note(file, [...exact.values(), ...reworded.values()]);
        note(file, elsewhere.values(), true);
      }
    }
    const earlier = new EarlierCommits(this.repository, commits, paths, since);
    for (const { commit, added, removed, recent } of work) {
      const past = earlier.before(commit);
      this.findings.set(commit, {
        added: this.judged(commit, added, 'added', past),
        removed: this.judged(commit, removed, 'removed', past),
        recent: recent.filter(({ file, edit }) => (edit.time ?? 0) >= past.changedAt(file.oldPath)),
      });
    }
  }

  /** The matches of the sessions that have enough of them. */
  private judged(commit: Commit, files: Candidates[], side: Side, past: Past): Match[] {
    const all = files.flatMap((candidates) => {
      const { file } = candidates;
      const writers = writersOf(candidates, side, past);
      const changed = new Set(file[side]);
      return linesOn(file, side).flatMap((line) => {
        const edit = writers.get(line);
        return edit ? { file, line, edit, isNew: changed.has(line) } : [];
      });
    });
    const total = commit.files.reduce((sum, file) => sum + file[side].length, 0);
    const kept = [...grouped(all, ({ edit }) => edit.listing)].flatMap(([listing, matches]) => {
      const own = matches.filter(({ isNew }) => isNew);
      const isMaker = (): boolean => this.makers.of(commit).some((maker) => maker.listing === listing);
      return own.length && (isConvincing(own, total, side) || isMaker()) ? matches : [];
    });
    return kept.map((match) =>
      isPlanFor(match.edit, match.file) && match.edit.kind !== 'plan'
        ? { ...match, edit: this.asPlan(match.edit) }
        : match,
    );
  }

  private readonly plans = new Map<SessionEdit, SessionEdit>();

  private asPlan(edit: SessionEdit): SessionEdit {
    const plan = this.plans.get(edit) ?? { ...edit, kind: 'plan' };
    this.plans.set(edit, plan);
    return plan;
  }

  private of(commit: Commit): Findings {
    if (!this.findings.has(commit)) this.prepare([commit]);
    return this.findings.get(commit) as Findings;
  }

  matches = (commit: Commit, side: Side): Match[] => this.of(commit)[side];

  /** Edits of the commit's files in the day before it, which no earlier commit took in. */
  recentEdits = (commit: Commit): Findings['recent'] => this.of(commit).recent;

  /** The edit that wrote a line, by its path and number after the commit. */
  writerOf(commit: Commit, path: string, number: number): SessionEdit | undefined {
    if (!this.byNumber.has(commit)) {
      const files = [...grouped(this.matches(commit, 'added'), ({ file }) => file.path)];
      const numbered = (own: Match[]) => new Map(own.map(({ line, edit }) => [line.number, edit]));
      this.byNumber.set(commit, new Map(files.map(([name, own]) => [name, numbered(own)])));
    }
    return this.byNumber.get(commit)?.get(path)?.get(number);
  }
}
