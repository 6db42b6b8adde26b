import { grouped } from '@vibe-replay/model';
import { wordingOf } from '../../facts/line-key.ts';
import type { Commit, Line } from '../commit-log.ts';
import type { Authorship } from './authorship.ts';
import { speakerAmong } from './blame.ts';
import type { SessionEdit } from './session-edit.ts';

/** The edit that put the line with this number where it is. */
export type MoverOf = (number: number) => SessionEdit | undefined;

/** For a file of a commit. Unlike a line's writer, its mover can be an edit that only moved or indented it. */
export function moversIn(authorship: Authorship, commit: Commit, path: string): MoverOf {
  const file = commit.files.find((each) => each.path === path);
  if (!file) return () => undefined;
  const writerOf = ({ number }: Line): SessionEdit | undefined => authorship.writerOf(commit, file.path, number);
  const writers = new Set(file.after.map(writerOf));
  // A whole file that was written again has every line, whoever moved it.
  const edits = authorship
    .recentEdits(commit)
    .flatMap((each) =>
      each.file === file && (each.edit.action !== 'write' || writers.has(each.edit)) ? each.edit : [],
    )
    .sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
  const spelled = grouped(
    edits.flatMap((edit) => edit.wording.split('\n').map((wording) => ({ edit, wording }))),
    ({ wording }) => wording,
  );
  const editsWith = ({ text }: Line): SessionEdit[] => spelled.get(wordingOf(text))?.map(({ edit }) => edit) ?? [];

  const movers = new Map<number, SessionEdit>();
  for (const line of file.after) {
    const edit = writerOf(line) ?? (line.isTelling ? editsWith(line)[0] : undefined);
    if (edit) movers.set(line.number, edit);
  }
  // A stock line goes with its neighbour, if that one's edit has it too.
  for (const lines of [file.after, file.after.toReversed()])
    lines.forEach((line, index) => {
      const last = lines[index - 1];
      const edit = last?.hunk === line.hunk && !movers.has(line.number) && movers.get(last.number);
      if (edit && editsWith(line).includes(edit)) movers.set(line.number, edit);
    });
  const added = new Set(file.after.map(({ number }) => number));
  return (number) => movers.get(speakerAmong(added, number));
}
