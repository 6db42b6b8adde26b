/** A line number of a file read, the place of a grep hit, or a diff's sign: `  12→`, `a.yml:12:`, `+`. */
export const LINE_PREFIX = String.raw`(?: {0,8}\d{1,7}(?:→|\t|[:|-](?=\s))|[\w./-]{1,120}[:-]\d{1,7}[:-]|[+-](?!-))?`;

/** From the end of one line to the first word of the next. */
export const NEXT_LINE = String.raw`\r?\n${LINE_PREFIX}[ \t]{0,80}`;

/** A string literal, whose content is the second group. */
export const QUOTED = /(\\?["'`])((?:(?!\1)(?:\\.|[^\n\\]))*)\1/y;

export const PREFIX_OF_LINE = new RegExp(`^${LINE_PREFIX}`);

/** A piece of a text, and where it starts. */
export interface Piece {
  text: string;
  start: number;
}

/** The lines after the one that holds `index`, without their prefixes. */
export function* linesAfter(text: string, index: number): Generator<Piece> {
  let start = text.indexOf('\n', index) + 1;
  while (start > 0) {
    const end = text.indexOf('\n', start);
    const line = text.slice(start, end < 0 ? undefined : end).trimEnd();
    const prefix = PREFIX_OF_LINE.exec(line)?.[0] ?? '';
    // A diff's sign takes the place of the space that an unchanged line has.
    yield prefix.length === 1
      ? { text: ` ${line.slice(1)}`, start }
      : { text: line.slice(prefix.length), start: start + prefix.length };
    start = end + 1;
  }
}

/** What stands before `index` on its line, as far back as any name or label reaches. */
export function lineBefore(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - 240), index);
  return before.slice(before.lastIndexOf('\n') + 1);
}

/** Without the space and the quotes around it. */
export function unwrapped({ text, start }: Piece): Piece {
  const trimmed = text.trim();
  const quote = /^(["'`]).+\1$/.test(trimmed) ? 1 : 0;
  return { text: trimmed.slice(quote, trimmed.length - quote), start: start + text.indexOf(trimmed) + quote };
}
