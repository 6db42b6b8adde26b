import { oneLine } from '@vibe-replay/model';
import widthOf from 'fast-string-width';

/** One line of exactly `width` terminal columns. */
export function fit(text: string, width: number): string {
  let line = oneLine(text, width);
  for (let length = width - 1; widthOf(line) > width && length > 0; length--) line = oneLine(text, length);
  return line + ' '.repeat(Math.max(0, width - widthOf(line)));
}

const GAP = '  ';
const NARROWEST = 12;

/** Aligns cells. The `flexible` columns give way, widest first, until a row fits in `width`. */
export function alignRows(rows: string[][], flexible: number[], width: number): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(oneLine(row[column] ?? '', 120))), 0),
  );
  for (let excess = widths.reduce((a, b) => a + b + GAP.length) - width; excess > 0; excess--) {
    const widest = flexible.reduce((a, b) => ((widths[b] ?? 0) > (widths[a] ?? 0) ? b : a));
    if ((widths[widest] ?? 0) <= NARROWEST) break;
    widths[widest] = (widths[widest] ?? 0) - 1;
  }
  return rows.map((row) =>
    row
      .map((cell, column) => fit(cell, widths[column] ?? 0))
      .join(GAP)
      .trimEnd(),
  );
}
