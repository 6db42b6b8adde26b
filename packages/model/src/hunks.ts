import { structuredPatch } from 'diff';
import { linesOf } from './text.ts';
import type { Hunk } from './types.ts';

/** Past this many changed lines a minimal diff takes too long, and reads no better than a replacement. */
const MAX_EDIT_LENGTH = 2000;

const marked = (sign: string, text: string): string[] => linesOf(text).map((line) => sign + line);

export function replacementHunks(before: string, after: string): Hunk[] {
  const lines = [...marked('-', before), ...marked('+', after)];
  return lines.length ? [{ oldStart: before ? 1 : 0, newStart: after ? 1 : 0, diff: lines.join('\n') }] : [];
}

/** The difference between two whole files. */
export function fileHunks(before: string, after: string, context = 3): Hunk[] {
  const patch =
    before && after && structuredPatch('', '', before, after, '', '', { context, maxEditLength: MAX_EDIT_LENGTH });
  if (!patch) return replacementHunks(before, after);
  return patch.hunks.map(({ oldStart, newStart, lines }) => ({
    oldStart,
    newStart,
    diff: lines.filter((line) => line[0] !== '\\').join('\n'),
  }));
}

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
