import type { FileChange, Hunk } from '../session/types.ts';
import { linesOf } from '../text/text.ts';
import { matchLines } from './line-match.ts';
import { lineCount, sharedEnds, wholeLines } from './splice.ts';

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

/** Every line of both texts behind its sign. Lines come with their endings. */
function signedLines(old: string[], next: string[]): string[] {
  const lines: string[] = [];
  const add = (sign: string, line = ''): void =>
    void lines.push(line.endsWith('\n') ? sign + line.slice(0, -1) : `${sign}${line}\n${NO_NEWLINE}`);
  let added = 0;
  for (const [index, match] of matchLines(old, next).entries()) {
    while (added < match) add('+', next[added++]);
    add(match < 0 ? '-' : ' ', old[index]);
    if (match >= 0) added++;
  }
  while (added < next.length) add('+', next[added++]);
  return lines;
}

/** The changed lines with `context` lines around them. The first line has the numbers `oldStart` and `newStart`. */
function hunksIn(lines: string[], oldStart: number, newStart: number, context: number): Hunk[] {
  const spans: { from: number; to: number; oldStart: number; newStart: number }[] = [];
  let oldLine = oldStart;
  let newLine = newStart;
  for (const [index, line] of lines.entries()) {
    if (line[0] !== ' ') {
      const last = spans.at(-1);
      const above = Math.min(context, index);
      const to = index + 1 + context;
      if (last && index - above <= last.to) last.to = to;
      else spans.push({ from: index - above, to, oldStart: oldLine - above, newStart: newLine - above });
    }
    if (line[0] !== '+') oldLine++;
    if (line[0] !== '-') newLine++;
  }
  return spans.map(({ from, to, ...starts }) => ({ ...starts, diff: lines.slice(from, to).join('\n') }));
}

const CONTEXT = 3;

/** The difference between two whole files, exact enough for `git apply`. */
export function netHunks(before: string, after: string, context = CONTEXT): Hunk[] {
  if (before === after) return [];
  if (!before || !after)
    return [{ oldStart: before ? 1 : 0, newStart: after ? 1 : 0, diff: marked('-', before) + marked('+', after) }];
  // Most of a file is usually untouched, and need not be split into lines.
  const { prefix, suffix } = sharedEnds(before, after);
  const start = linesUp(before, prefix, context);
  const tail = before.length - linesDown(before, before.length - suffix, context + MARGIN);
  const old = wholeLines(before.slice(start, before.length - tail));
  const next = wholeLines(after.slice(start, after.length - tail));
  const first = lineCount(before, start) + 1;
  return hunksIn(signedLines(old, next), first, first, context);
}

/** Whether a hunk shows lines that changed in nothing but a carriage return at their end. */
export function changesLineEndings({ diff }: Hunk): boolean {
  if (!diff.includes('\r')) return false;
  const lines = diff.split('\n');
  const removed = new Set(lines.filter((line) => line[0] === '-').map((line) => line.slice(1)));
  const twinOf = (text: string): string => (text.endsWith('\r') ? text.slice(0, -1) : `${text}\r`);
  return lines.some((line) => line[0] === '+' && /\S/.test(line.slice(1)) && removed.has(twinOf(line.slice(1))));
}

/** A recorded hunk with no more than the usual context. A line whose ending alone changed counts as untouched. */
export function narrowed(hunk: Hunk): Hunk[] {
  const { oldStart, newStart, diff } = hunk;
  if (!oldStart || !newStart) return [hunk];
  const lines = diff.split('\n').filter((line) => line[0] !== '\\');
  const side = (other: string): string[] =>
    lines.filter((line) => line[0] !== other).map((line) => `${line.slice(1).replace(/\r$/, '')}\n`);
  return hunksIn(changesLineEndings(hunk) ? signedLines(side('+'), side('-')) : lines, oldStart, newStart, CONTEXT);
}

/** The same for one step, where a missing final newline is not worth a line. */
export const fileHunks = (before: string, after: string, context?: number): Hunk[] =>
  netHunks(before, after, context).map((hunk) => ({ ...hunk, diff: hunk.diff.replaceAll(`\n${NO_NEWLINE}`, '') }));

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

/** Whether a file changed by lines that no step showed, as under `sed -i` or `rm`, or by replacing unknown content. */
export const isUncounted = ({ basis, added, removed }: LineCounts & { basis: string }): boolean =>
  basis === 'edits' && added + removed === 0;

type FileState = Pick<FileChange, 'status' | 'removedAt' | 'basis' | 'added' | 'removed'>;

/** Whether the file differs at the end. One that the session made and removed again does not. */
export function isStillChanged({ status, removedAt, basis, added, removed }: FileState): boolean {
  if (removedAt) return status !== 'created' && status !== 'written';
  return basis !== 'net' || status === 'created' || added + removed > 0;
}
