import { structuredPatch } from 'diff';
import { lineCount, sharedEnds } from './splice.ts';
import { linesOf } from './text.ts';
import type { Hunk } from './types.ts';

/** Past this many changed lines a minimal diff takes too long, and reads no better than a replacement. */
const MAX_EDIT_LENGTH = 2000;

const NO_NEWLINE = '\\ No newline at end of file';

function marked(sign: string, text: string): string {
  if (!text) return '';
  const lines = sign + linesOf(text).join(`\n${sign}`);
  return text.endsWith('\n') ? lines : `${lines}\n${NO_NEWLINE}`;
}

/** The start of the line that is `count` lines above the one holding `offset`. */
function linesUp(text: string, offset: number, count: number): number {
  let start = offset + 1;
  for (let line = 0; line <= count && start > 0; line++) start = start > 1 ? text.lastIndexOf('\n', start - 2) + 1 : 0;
  return start;
}

function linesDown(text: string, offset: number, count: number): number {
  let end = offset;
  for (let line = 0; line <= count && end < text.length; line++) end = text.indexOf('\n', end) + 1 || text.length;
  return end;
}

/** Lines beyond the context that are kept, since a diff may place a change among equal lines a little further on. */
const MARGIN = 8;

/** The difference between two whole files, exact enough for `git apply`. */
export function netHunks(before: string, after: string, context = 3): Hunk[] {
  if (before === after) return [];
  // Most of a file is usually untouched, and need not be split into lines.
  const { prefix, suffix } = sharedEnds(before, after);
  const start = linesUp(before, prefix, context);
  const tail = before.length - linesDown(before, before.length - suffix, context + MARGIN);
  const [old, next] = [before.slice(start, before.length - tail), after.slice(start, after.length - tail)];
  const patch =
    before && after && structuredPatch('', '', old, next, '', '', { context, maxEditLength: MAX_EDIT_LENGTH });
  if (patch) {
    const skipped = lineCount(before, start);
    return patch.hunks.map(({ oldStart, newStart, lines }) => ({
      oldStart: oldStart + skipped,
      newStart: newStart + skipped,
      diff: lines.join('\n'),
    }));
  }
  const diff = [marked('-', before), marked('+', after)].filter(Boolean).join('\n');
  return [{ oldStart: before ? 1 : 0, newStart: after ? 1 : 0, diff }];
}

/** The same for one step, where a missing final newline is not worth a line. */
export const fileHunks = (before: string, after: string, context?: number): Hunk[] =>
  netHunks(before, after, context).map((hunk) => ({ ...hunk, diff: hunk.diff.split(`\n${NO_NEWLINE}`).join('') }));

/** The difference between two excerpts whose place in the file is unknown. */
export function excerptHunks(before: string, after: string): Hunk[] {
  const ended = (text: string): string => (text && !text.endsWith('\n') ? `${text}\n` : text);
  return fileHunks(ended(before), ended(after), Number.MAX_SAFE_INTEGER).map(({ diff }) => ({
    oldStart: null,
    newStart: null,
    diff,
  }));
}

export interface LineCounts {
  added: number;
  removed: number;
}

export function countLines(hunks: Hunk[]): LineCounts {
  const counts = { added: 0, removed: 0 };
  for (const { diff } of hunks) {
    for (let start = 0; start < diff.length; start = diff.indexOf('\n', start) + 1 || diff.length) {
      if (diff[start] === '+') counts.added++;
      else if (diff[start] === '-') counts.removed++;
    }
  }
  return counts;
}
