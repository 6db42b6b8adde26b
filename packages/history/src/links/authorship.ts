import { join } from 'node:path';
import type { Listing } from '@vibe-replay/discovery';
import { baseName } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import type { Edit, Writes } from '../facts/writes.ts';
import type { Checkouts } from './checkouts.ts';
import { type ChangedFile, type Commit, commitsIn, isGenerated, type Line } from './commit-log.ts';
import type { Repository } from './repository.ts';

export interface SessionEdit extends Edit {
  listing: Listing;
  writes: Writes;
}

/** A changed line, and the edit that changed it so. */
export interface Match {
  file: ChangedFile;
  line: Line;
  edit: SessionEdit;
}

export type Side = 'added' | 'removed';

/** Git's times are whole seconds, and a remote machine's clock differs a little. */
const SLACK_MS = 5000;
const RECENT_MS = 24 * 3_600_000;
const FEWEST_IN_MOVED_FILE = 3;

export const keysOf = ({ writes, start, middle, end }: SessionEdit, side: Side): Float64Array =>
  side === 'added' ? writes.lines.subarray(start, middle) : writes.lines.subarray(middle, end);

/** Which session wrote which line of a commit. */
export class Authorship {
  private readonly byName = new Map<string, SessionEdit[]>();
  private vanished: SessionEdit[] | undefined;

  /** Where a fork repeats an edit, the session that comes first in `sessions` gets it. */
  constructor(
    private readonly repository: Repository,
    private readonly checkouts: Checkouts,
    sessions: Map<Listing, Writes>,
  ) {
    for (const [listing, writes] of sessions) {
      for (const edit of writes.edits) {
        const name = baseName(edit.path).toLowerCase();
        const own = Object.assign(edit, { listing, writes });
        const edits = this.byName.get(name) ?? [];
        edits.push(own);
        this.byName.set(name, edits);
      }
    }
  }

  /** `mayMatter` goes first, since placing a folder can take a call to git. */
  editsOf(path: string, mayMatter: (edit: SessionEdit) => boolean = () => true): SessionEdit[] {
    const namesakes = this.byName.get(baseName(path).toLowerCase()) ?? [];
    return namesakes.filter((edit) => mayMatter(edit) && this.checkouts.isFile(edit.path, path, edit.writes));
  }

  /** Edits of files that are not there now, since a shell command may have renamed them before any commit. */
  private vanishedEdits(): SessionEdit[] {
    this.vanished ??= [...this.byName.values()].flat().filter(({ path }) => {
      const name = this.checkouts.nameOf(path);
      return name !== null && !statOf(join(this.repository.root, name));
    });
    return this.vanished;
  }

  /** The latest before the commit was first made; then what an amend or squash could have added; then the undated. */
  private likeliestFirst(edits: SessionEdit[], { hash, authorTime, commitTime }: Commit): SessionEdit[] {
    // However git's clock differs, what a session did before it made the commit came before the commit.
    const madeAt = ({ commits }: Writes): number => commits.find(({ sha }) => sha && hash?.startsWith(sha))?.time ?? 0;
    const distance = ({ time }: SessionEdit): number =>
      time === null ? 2e15 : time <= authorTime + SLACK_MS ? authorTime - time : 1e15 + time - authorTime;
    return edits
      .filter(
        ({ time, writes }) => (time ?? 0) <= Math.max(authorTime + SLACK_MS, commitTime + SLACK_MS, madeAt(writes)),
      )
      .sort((a, b) => distance(a) - distance(b));
  }

  /** Earlier commits of these files, since the oldest of these edits. */
  private earlier(commit: Commit, edits: SessionEdit[], paths: string[]): Commit[] {
    const since = edits.reduce((oldest, { time }) => Math.min(oldest, time ?? oldest), commit.commitTime) - SLACK_MS;
    const args = ['--no-merges', `--since=@${Math.floor(since / 1000)} +0000`, '--stdin'];
    return commit.parent && edits.length
      ? commitsIn(this.repository, args, [commit.parent, '--', ...new Set(paths)].join('\n'))
      : [];
  }

  private matchesIn(file: ChangedFile, edits: SessionEdit[], side: Side): Match[] {
    const writers = new Map<number, SessionEdit[]>(file[side].map(({ key }) => [key, []]));
    for (const edit of edits) for (const key of keysOf(edit, side)) writers.get(key)?.push(edit);
    const counts = new Map<number, number>();
    for (const { key } of file[side]) counts.set(key, (counts.get(key) ?? 0) + 1);
    const isAnchor = (line: Line): boolean => line.isTelling && counts.get(line.key) === 1;
    const matches = file[side].flatMap((line) =>
      (isAnchor(line) ? (writers.get(line.key)?.slice(0, 1) ?? []) : []).map((edit) => ({ file, line, edit })),
    );
    // A brace, an import or a repeated line could be anyone's. It goes to the nearest telling line's session, if that wrote it too.
    let next = 0;
    const plain = file[side].flatMap((line) => {
      while ((matches[next]?.line.number ?? Number.POSITIVE_INFINITY) < line.number) next++;
      const near = [matches[next - 1], matches[next]]
        .flatMap((match) => match ?? [])
        .sort((a, b) => Math.abs(a.line.number - line.number) - Math.abs(b.line.number - line.number));
      const all = isAnchor(line) ? [] : (writers.get(line.key) ?? []);
      const edit =
        near.flatMap(
          (match) =>
            all.find((each) => each === match.edit) ?? all.find(({ listing }) => listing === match.edit.listing) ?? [],
        )[0] ?? (near.length ? undefined : all[0]);
      return edit ? [{ file, line, edit }] : [];
    });
    return matches.concat(plain);
  }

  matches(commit: Commit, side: Side): Match[] {
    const found = commit.files.flatMap((file) => {
      const keys = new Set(file[side].map(({ key }) => key));
      const sharesLine = (edit: SessionEdit): boolean => keysOf(edit, side).some((key) => keys.has(key));
      const edits = [...new Set([file.path, file.oldPath])].flatMap((path) => this.editsOf(path, sharesLine));
      if (edits.length || !file.isNew) return this.matchesIn(file, this.likeliestFirst(edits, commit), side);
      const moved = this.matchesIn(file, this.likeliestFirst(this.vanishedEdits(), commit), side);
      return moved.filter(({ line }) => line.isTelling).length >= FEWEST_IN_MOVED_FILE &&
        moved.length * 2 >= file.added.length
        ? moved
        : [];
    });
    // An edit that an earlier commit took in is spent: whoever adds that line again later is someone else.
    const pathsOf = ({ file, edit }: Match): string[] => [
      file.oldPath,
      (file.isNew && this.checkouts.nameOf(edit.path)) || file.oldPath,
    ];
    const spentAt = new Map<string, number>();
    for (const { files, commitTime } of this.earlier(
      commit,
      found.map(({ edit }) => edit),
      found.flatMap(pathsOf),
    ).reverse())
      for (const file of files) for (const { key } of file[side]) spentAt.set(`${file.path} ${key}`, commitTime);
    const isSpent = (match: Match): boolean =>
      pathsOf(match).some((path) => (spentAt.get(`${path} ${match.line.key}`) ?? 0) > (match.edit.time ?? 0));
    const live = new Set(found.flatMap((match) => (match.line.isTelling && !isSpent(match) ? match.edit : [])));
    return found.filter((match) => !isSpent(match) || live.has(match.edit));
  }

  /** Edits of the commit's files in the day before it, which no earlier commit took in. */
  recentEdits(commit: Commit): { file: ChangedFile; edit: SessionEdit }[] {
    const isRecent = ({ time }: SessionEdit): boolean =>
      !!time && time <= commit.authorTime + SLACK_MS && commit.authorTime - time < RECENT_MS;
    const recent = commit.files.flatMap((file) =>
      isGenerated(file) ? [] : this.editsOf(file.oldPath, isRecent).map((edit) => ({ file, edit })),
    );
    const earlier = this.earlier(
      commit,
      recent.map(({ edit }) => edit),
      recent.map(({ file }) => file.oldPath),
    );
    return recent.filter(
      ({ file, edit }) =>
        !earlier.some(
          ({ files, commitTime }) =>
            commitTime + 1000 > (edit.time ?? 0) && files.some(({ path }) => path === file.oldPath),
        ),
    );
  }
}
