import { type Content, type Fields, fields, linesOf, list, records, string, whole } from '@vibe-replay/model';
import type { RecordedEdit } from '../../kit/patch.ts';

interface Position {
  line: number;
  column: number;
}

/** New text for a range of a file, counted from 0. The text that it replaced is not recorded. */
interface RangeEdit {
  text: string;
  start: Position;
  end: Position;
}

const positionOf = (line: unknown, column: unknown): Position => ({
  line: (whole(line) || 1) - 1,
  column: (whole(column) || 1) - 1,
});

/** A group's batches, each in the order of the file. A batch counts from the text that the one before left. */
const batchesOf = (group: Fields): RangeEdit[][] =>
  list(group.edits).map((batch) =>
    records(batch)
      .flatMap(({ text, range }) => {
        const { startLineNumber, startColumn, endLineNumber, endColumn } = fields(range);
        const start = positionOf(startLineNumber, startColumn);
        return string(text) === null ? [] : { text: String(text), start, end: positionOf(endLineNumber, endColumn) };
      })
      .sort((a, b) => a.start.line - b.start.line || a.start.column - b.start.column),
  );

/** Undefined where a range overruns its line, which shows that the file was not as we think. */
function applyBatches(content: string, batches: RangeEdit[][]): Content {
  let lines = content.split('\n');
  // A line beyond the last stands for the end of the file.
  const clamped = (position: Position): Position =>
    position.line < lines.length ? position : { line: lines.length - 1, column: lines.at(-1)?.length ?? 0 };
  for (const edit of batches.flatMap((batch) => batch.toReversed())) {
    const [start, end] = [clamped(edit.start), clamped(edit.end)];
    const [first = '', last = ''] = [lines[start.line], lines[end.line]];
    if (start.column > first.length || end.column > last.length || end.line < start.line) return undefined;
    const text = first.slice(0, start.column) + edit.text + last.slice(end.column);
    lines = lines.slice(0, start.line).concat(text.split('\n'), lines.slice(end.line + 1));
  }
  return lines.join('\n');
}

/** The new text alone. The editor streams it line by line, so neighbours are joined. */
function addedRuns(edits: RangeEdit[]): string[] {
  const runs: string[] = [];
  edits.forEach(({ text, start }, index) => {
    const previous = edits[index - 1];
    const distance = previous ? start.line - previous.end.line : -1;
    if (distance !== 0 && distance !== 1) runs.push(text);
    else runs[runs.length - 1] += distance && text[0] !== '\n' && !previous?.text.endsWith('\n') ? `\n${text}` : text;
  });
  return runs.filter(Boolean);
}

/** One file's `textEditGroup` parts, as one edit. */
export function rangeEdit(path: string, groups: Fields[]): RecordedEdit {
  const batches = groups.flatMap(batchesOf);
  const hunks = addedRuns(batches.flat()).map((text) => ({
    oldStart: null,
    newStart: null,
    diff: `+${linesOf(text).join('\n+')}`,
  }));
  const apply = batches.some((batch) => batch.length) ? (before: string) => applyBatches(before, batches) : undefined;
  return { edit: { path, action: 'modify', hunks }, content: { apply } };
}
