import type { Splice } from '../session/types.ts';

/** Native comparison of a block is far quicker than a loop over its characters. */
const BLOCKS = [4096, 512, 64, 8, 1];

/** How many characters two texts share at their start. */
export function sharedStart(a: string, b: string): number {
  const shortest = Math.min(a.length, b.length);
  let prefix = 0;
  for (const size of BLOCKS) {
    while (prefix + size <= shortest && a.slice(prefix, prefix + size) === b.slice(prefix, prefix + size))
      prefix += size;
  }
  return prefix;
}

/** That, and how many more they share at their end. */
export function sharedEnds(a: string, b: string): { prefix: number; suffix: number } {
  const shortest = Math.min(a.length, b.length);
  const prefix = sharedStart(a, b);
  let suffix = 0;
  const end = (text: string, size: number): string => text.slice(text.length - suffix - size, text.length - suffix);
  for (const size of BLOCKS) {
    while (prefix + suffix + size <= shortest && end(a, size) === end(b, size)) suffix += size;
  }
  return { prefix, suffix };
}

/** Lines with their endings, so that joining them gives the text back exactly. */
export const wholeLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** How many lines end before `offset`. */
export function lineCount(text: string, offset: number): number {
  let count = 0;
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', end + 1)) count++;
  return count;
}

/** The length of `wholeLines`. */
export const linesIn = (text: string): number => (text ? lineCount(text, text.length - 1) + 1 : 0);

function lineStart(text: string, line: number, from = 0): number {
  let offset = from;
  for (let count = 0; count < line; count++) offset = text.indexOf('\n', offset) + 1 || text.length;
  return offset;
}

export interface Difference {
  splice: Splice;
  replaced: string;
}

/** The one run of whole lines that turns `before` into `after`, and the text that it replaces. */
export function spliceBetween(before: string, after: string): Difference {
  const { prefix, suffix } = sharedEnds(before, after);
  const start = prefix ? before.lastIndexOf('\n', prefix - 1) + 1 : 0;
  const startsLine = (text: string): boolean =>
    text.length - suffix === start || text[text.length - suffix - 1] === '\n';
  const lineEnd = before.indexOf('\n', before.length - suffix) + 1 || before.length;
  const kept = startsLine(before) && startsLine(after) ? suffix : before.length - lineEnd;
  const line = lineCount(before, start);
  const replaced = before.slice(start, before.length - kept);
  return { splice: { line, removed: linesIn(replaced), text: after.slice(start, after.length - kept) }, replaced };
}

export function applySplice(content: string, { line, removed, text }: Splice): string {
  const start = lineStart(content, line);
  return content.slice(0, start) + text + content.slice(lineStart(content, removed, start));
}

/** A slice keeps the whole of its parent in memory, so one that is the lesser part of it is copied. */
export const detached = (slice: string, parent: string): string =>
  slice.length * 2 > parent.length ? slice : ` ${slice}`.slice(1);
