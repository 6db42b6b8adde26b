import { type Hunk, plainText } from '@vibe-replay/model';
// The package's index would bring every kind of diff into the page.
import { diffArrays } from 'diff/lib/diff/array.js';
import type { Line, Stretch } from './line.ts';

const MAX_COMPARED_LENGTH = 1000;
const wordsOf = (text: string): string[] => text.match(/[\p{L}\d_]+|\s+|./gu) ?? [];

function similarity(a: string, b: string): number {
  const words = (text: string): string[] => wordsOf(text.slice(0, MAX_COMPARED_LENGTH)).filter((word) => word.trim());
  const [first, second] = [words(a), words(b)];
  const known = new Set(first);
  const length = (list: string[]): number => list.join('').length;
  return length(second.filter((word) => known.has(word))) / Math.max(1, length(first), length(second));
}

/** How far ahead a removed line's replacement is looked for. */
const LOOKAHEAD = 8;

/** Pairs each removed line with the next added line that resembles it. */
function pairUp(removed: Line[], added: Line[]): void {
  let next = 0;
  for (const before of removed) {
    const scores = added.slice(next, next + LOOKAHEAD).map((after) => similarity(before.text, after.text));
    const best = Math.max(...scores);
    const after = best >= 0.4 ? added[next + scores.indexOf(best)] : undefined;
    if (!after) continue;
    next += scores.indexOf(best) + 1;
    before.counterpart = after.text;
    after.counterpart = before.text;
  }
}

export function hunkLines({ diff, oldStart, newStart }: Hunk): Line[] {
  let [oldNumber, newNumber] = [oldStart, newStart];
  let removed: Line[] = [];
  let added: Line[] = [];
  const lines = diff.split('\n').map((raw): Line => {
    if (raw[0] === '\\') return { text: raw.slice(2), kind: 'heading' };
    const kind = raw[0] === '+' ? 'added' : raw[0] === '-' ? 'removed' : undefined;
    const numbers = [
      kind === 'added' || oldNumber === null ? null : oldNumber++,
      kind === 'removed' || newNumber === null ? null : newNumber++,
    ];
    const line: Line = { text: plainText(raw.slice(1).replace(/\r$/, '')), kind, numbers };
    if (kind) (kind === 'added' ? added : removed).push(line);
    else {
      pairUp(removed, added);
      [removed, added] = [[], []];
    }
    return line;
  });
  pairUp(removed, added);
  return lines;
}

export const diffLines = (hunks: Hunk[]): Line[] =>
  hunks.flatMap((hunk, index): Line[] => [
    ...(index ? [{ text: '⋯', kind: 'heading' as const }] : []),
    ...hunkLines(hunk),
  ]);

/** The words of a line that its counterpart lacks. */
export function changedWords({ text, counterpart, kind }: Line): Stretch[] {
  if (counterpart === undefined || text.length + counterpart.length > 2 * MAX_COMPARED_LENGTH) return [];
  // Always from old to new, so that both lines are marked by the same comparison.
  const [before, after] = kind === 'added' ? [counterpart, text] : [text, counterpart];
  const stretches: Stretch[] = [];
  let start = 0;
  for (const change of diffArrays(wordsOf(before), wordsOf(after))) {
    if (kind === 'added' ? change.removed : change.added) continue;
    const end = start + change.value.join('').length;
    // Changed words with only a space between them read as one change.
    const last = stretches.at(-1);
    if (last && (change.added || change.removed) && !text.slice(last.end, start).trim()) last.end = end;
    else if (change.added || change.removed) stretches.push({ start, end, className: 'changed' });
    start = end;
  }
  return stretches;
}
