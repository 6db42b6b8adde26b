import { structuredPatch } from 'diff';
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

/** The difference between two whole files, exact enough for `git apply`. */
export function netHunks(before: string, after: string, context = 3): Hunk[] {
  if (before === after) return [];
  const patch =
    before && after && structuredPatch('', '', before, after, '', '', { context, maxEditLength: MAX_EDIT_LENGTH });
  if (patch)
    return patch.hunks.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, diff: lines.join('\n') }));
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
