import { oneLine, terminalText } from '@vibe-replay/model';
import widthOf from 'fast-string-width';
import { out, outputWidth } from './terminal.ts';

/** One line of exactly `width` terminal columns. */
export function fit(cell: string, width: number): string {
  const text = terminalText(cell);
  let line = oneLine(text, width);
  for (let length = width - 1; widthOf(line) > width && length > 0; length--) line = oneLine(text, length);
  return line + ' '.repeat(Math.max(0, width - widthOf(line)));
}

const GAP = '  ';
const NARROWEST = 12;

/** Aligns cells. The `flexible` columns give way until a row fits in `width`; the first keeps twice the room. */
export function alignRows(rows: string[][], flexible: number[], width: number): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(oneLine(row[column] ?? '', 120))), 0),
  );
  const load = (column: number): number => (widths[column] ?? 0) / (column === flexible[0] ? 2 : 1);
  for (let excess = widths.reduce((a, b) => a + b + GAP.length) - width; excess > 0; excess--) {
    const [widest] = flexible.filter((column) => (widths[column] ?? 0) > NARROWEST).sort((a, b) => load(b) - load(a));
    if (widest === undefined) break;
    widths[widest] = (widths[widest] ?? 0) - 1;
  }
  return rows.map((row) =>
    row
      .map((cell, column) => fit(cell, widths[column] ?? 0))
      .join(GAP)
      .trimEnd(),
  );
}

/** The lines of a table for standard output, its headings first. */
export function tableLines(headings: string[], rows: string[][], flexible: number[]): string[] {
  const [heading = '', ...lines] = alignRows([headings, ...rows], flexible, outputWidth());
  return [out('dim', heading), ...lines];
}

/** The last whole folders of a path that fit, since part of a name reads as another name. */
function endOf(path: string, width: number): string {
  const end = path.slice(1 - width);
  return `…${end.slice(Math.max(0, end.search(/[\\/]./)))}`;
}

/** Pads labels to one width, of at most `most`. A path that is too long keeps its end. */
export function alignColumn(labels: string[], most: number, mayBePaths = true): string[] {
  const widest = labels.reduce((width, label) => Math.max(width, widthOf(label)), 0);
  const width = Math.max(NARROWEST, Math.min(most, 80, widest));
  return labels.map((label) =>
    fit(mayBePaths && label.length > width && /[\\/]/.test(label) ? endOf(label, width) : label, width),
  );
}
