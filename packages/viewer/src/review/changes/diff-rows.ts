import type { LineRange, ReviewFile } from '@vibe-replay/model/review';
import { hunkLines } from '../../text/diff-lines.ts';
import type { Line } from '../../text/line.ts';

/** A row of a file's diff. Each hunk opens with one that has no line. */
export interface DiffRow {
  line?: Line;
  /** The rows that hold the lines of its hunk, `end` excluded. */
  hunk: { start: number; end: number };
  /** Where an added line came from. */
  range?: LineRange;
  /** Set on the first of some added lines with one origin, and of removed lines that nothing replaces. */
  isStop?: boolean;
  /** For a removed line, the row of the first line that was added in its place. */
  replacedAt?: number;
}

export const haveOneOrigin = (a: LineRange | undefined, b: LineRange | undefined): boolean =>
  !!a && !!b && a.sessionId === b.sessionId && a.step === b.step && a.evidence === b.evidence;

export function diffRows({ hunks, lines: ranges }: Pick<ReviewFile, 'hunks' | 'lines'>): DiffRow[] {
  const rows: DiffRow[] = [];
  let next = 0;
  for (const each of hunks) {
    const lines = hunkLines(each);
    const hunk = { start: rows.length + 1, end: rows.length + 1 + lines.length };
    rows.push({ hunk });
    let removed: DiffRow[] = [];
    for (const line of lines) {
      const row: DiffRow = { line, hunk };
      if (line.kind === 'added') {
        while ((ranges[next]?.to ?? Number.POSITIVE_INFINITY) < (line.numbers?.[1] ?? 0)) next++;
        row.range = ranges[next];
        row.isStop = !haveOneOrigin(row.range, rows.at(-1)?.range);
        for (const gone of removed) Object.assign(gone, { replacedAt: rows.length, isStop: false });
      }
      if (line.kind === 'removed') row.isStop = removed.push(row) === 1;
      else if (line.kind !== 'heading') removed = [];
      rows.push(row);
    }
  }
  return rows;
}

/** A line's number at the head, or minus its number at the base if it was removed. */
export function numberOf(row: DiffRow | undefined): number | undefined {
  const [before, after] = row?.line?.numbers ?? [];
  return after ?? (before ? -before : undefined);
}

export function describeLine(row: DiffRow | undefined): string {
  const number = numberOf(row) ?? 0;
  return number < 0 ? `Removed line ${-number}` : `Line ${number}`;
}
