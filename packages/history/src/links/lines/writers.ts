import { grouped } from '@vibe-replay/model';
import { wordingOf } from '../../facts/line-key.ts';
import { wholePath } from '../../facts/writes.ts';
import type { Line } from '../commit-log.ts';
import type { Candidates } from './candidates.ts';
import type { Past } from './earlier.ts';
import { isPlanFor, keysOf, linesOn, type SessionEdit, type Side } from './session-edit.ts';

type Writers = Map<Line, SessionEdit>;

/** A stock line of this length, such as an import, is not there by mere habit. */
const LONG_STOCK_LINE = 20;

const timeOf = ({ time }: SessionEdit): number => time ?? Number.MAX_SAFE_INTEGER;

/** The names that the repository could have for a path. */
export function endingsOf(path: string): string[] {
  const parts = path.split(/[\\/]/);
  const plainFrom = parts.findLastIndex((part) => /^\.{0,2}$|[:\n\0]/.test(part)) + 1;
  return parts.slice(plainFrom).map((_, index, plain) => plain.slice(index).join('/'));
}

/** Whoever wrote a line first, unless the file was made anew after that. Later edits only repeat it. */
function firstOf(edits: SessionEdit[]): SessionEdit | undefined {
  if (edits.length < 2) return edits[0];
  const fresh = Math.max(...edits.map(({ action, time }) => (action === 'create' && time) || 0));
  // Of two accounts of one step, the exact one comes first.
  return edits.filter((edit) => timeOf(edit) >= fresh).reduce((a, b) => (timeOf(b) < timeOf(a) ? b : a));
}

/**
 * Sessions in several worktrees often write the same lines. Of each line's edits, this keeps those of the copy of the
 * file that has most in common with the commit.
 */
function inLikeliestCopy(able: Map<Line, SessionEdit[]>): void {
  const copyOf = ({ path, writes }: SessionEdit): string => path && wholePath(path, writes);
  const copies = grouped(
    [...able.values()].flatMap((edits) => [...new Set(edits.map(copyOf))]),
    String,
  );
  const sizeOf = (edit: SessionEdit): number => (edit.path && copies.get(copyOf(edit))?.length) || 0;
  for (const [line, edits] of able) {
    const most = Math.max(...edits.map(sizeOf));
    able.set(
      line,
      edits.filter((edit) => !edit.path || sizeOf(edit) === most),
    );
  }
}

/** Lines that follow a known one in the file just as they do in its edit are that edit's too. */
function extend(lines: Line[], writers: Writers, side: Side): void {
  const anchors = lines.flatMap((line, index) => (writers.has(line) ? index : []));
  // Downwards first, since a closing brace belongs to what is above it.
  for (const direction of [1, -1])
    for (const index of anchors) {
      const anchor = lines[index] as Line;
      const edit = writers.get(anchor) as SessionEdit;
      const isOpen = (line: Line | undefined): line is Line => line?.hunk === anchor.hunk && !writers.has(line);
      if (!isOpen(lines[index + direction])) continue;
      const keys = keysOf(edit, side);
      const at = keys.indexOf(anchor.key);
      for (let offset = direction; at >= 0; offset += direction) {
        const line = lines[index + offset];
        if (!isOpen(line) || keys[at + offset] !== line.key) break;
        writers.set(line, edit);
      }
    }
}

/** For each line, the nearest anchor before it in its hunk. */
function anchorsBefore(lines: Line[], isAnchor: (line: Line) => boolean): Map<Line, Line | undefined> {
  let last: Line | undefined;
  return new Map(
    lines.map((line) => {
      const before = last?.hunk === line.hunk ? last : undefined;
      if (isAnchor(line)) last = line;
      return [line, before];
    }),
  );
}

/** The edit behind each line on one side of a file's diff, where there is one. */
export function writersOf({ file, exact, reworded, elsewhere }: Candidates, side: Side, past: Past): Writers {
  const lines = linesOn(file, side);
  const isAfter = ({ time }: SessionEdit, instant: number): boolean => !instant || (time ?? 0) >= instant;
  // An edit that an earlier commit took in is spent: whoever adds that line again later is someone else.
  const unspent = ({ key }: Line): SessionEdit[] => {
    const edits = exact.get(key) ?? [];
    const takenAt = edits.length && past.takenAt(key, side, [file.oldPath]);
    return edits.filter((edit) => isAfter(edit, takenAt));
  };
  const fromElsewhere = ({ key }: Line): SessionEdit | undefined => {
    const edits = (elsewhere.get(key) ?? []).filter((edit) => {
      const sources = isPlanFor(edit, file) ? [] : endingsOf(edit.path);
      return isAfter(edit, past.takenAt(key, side, [file.oldPath, ...sources]));
    });
    // Of several drafts of a plan, the last was carried out.
    const plans = edits.filter((edit) => isPlanFor(edit, file)).sort((a, b) => timeOf(b) - timeOf(a));
    return firstOf(edits.filter((edit) => !plans.includes(edit))) ?? plans[0];
  };

  const writers: Writers = new Map();
  const changedAt = past.changedAt(file.oldPath);
  const loose = (line: Line): SessionEdit[] => (reworded.get(line) ?? []).filter((edit) => isAfter(edit, changedAt));
  const ofTelling = new Map(
    lines.filter(({ isTelling }) => isTelling).map((line) => [line, [...unspent(line), ...loose(line)]]),
  );
  inLikeliestCopy(ofTelling);
  const alike = grouped(lines, ({ key }) => key);
  const isAnchor = (line: Line): boolean => line.isTelling && alike.get(line.key)?.length === 1;
  for (const line of lines.filter(isAnchor)) {
    const edit = firstOf(ofTelling.get(line) ?? []) ?? fromElsewhere(line);
    if (edit) writers.set(line, edit);
  }

  // A brace, an import or a repeated line could be anyone's, so the lines around it decide.
  extend(lines, writers, side);
  const live = new Set(writers.values());
  const isTakenWhole = (edit: SessionEdit): boolean => keysOf(edit, side).every((key) => alike.has(key));
  const copiesIn = (edit: SessionEdit, { key }: Line): number =>
    keysOf(edit, side).filter((each) => each === key).length || 1;
  const [above, below] = [anchorsBefore(lines, isAnchor), anchorsBefore(lines.toReversed(), isAnchor)];
  for (const line of lines) {
    if (isAnchor(line) || writers.has(line)) continue;
    const anchors = [above.get(line), below.get(line)].flatMap((each) => each ?? []);
    const near = anchors.map((each) => writers.get(each));
    const [neighbour] = near;
    const able = [
      ...(ofTelling.get(line) ?? unspent(line)),
      ...(elsewhere.get(line.key) ?? []).filter((edit) => live.has(edit)),
    ];
    let edit: SessionEdit | undefined;
    if (neighbour && near.every((each) => each?.listing === neighbour.listing)) {
      edit = able.find((each) => near.includes(each)) ?? able.find(({ listing }) => listing === neighbour.listing);
      // A formatter leaves brackets and single words on lines of their own.
      const wording = wordingOf(line.text);
      if (!line.isTelling) edit ??= near.find((each) => !wording || each?.wording.includes(wording));
    }
    if (line.isTelling && !edit) {
      // Where the edits have fewer copies of a line than the file, some are another's.
      const distance = ({ number }: Line): number => Math.abs(number - line.number);
      const [nearest] = anchors.toSorted((a, b) => distance(a) - distance(b));
      const copies = able.reduce((sum, each) => sum + copiesIn(each, line), 0);
      const beside = able.filter(({ listing }) => !nearest || writers.get(nearest)?.listing === listing);
      edit = firstOf(beside) ?? (copies >= (alike.get(line.key)?.length ?? 0) ? firstOf(able) : undefined);
    }
    if (!near.length || (!line.isTelling && line.length >= LONG_STOCK_LINE))
      edit ??= firstOf(able.filter((each) => live.has(each) || isTakenWhole(each)));
    if (edit) writers.set(line, edit);
  }
  return writers;
}
