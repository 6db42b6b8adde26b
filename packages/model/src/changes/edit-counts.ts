import type { FileEdit, Hunk } from '../session/types.ts';
import { countLines, type LineCounts } from './hunks.ts';

export type CountedEdit = Pick<FileEdit, 'action' | 'hunks' | 'knownBy'>;

/** For each text, how many such lines the edits so far have added, or removed if it is negative. */
type Balance = Map<string, number>;

/** Whether a hunk is about lines that earlier edits changed. Blank lines and braces would match by chance. */
const revisits = (lines: string[], balance: Balance): boolean =>
  lines.some((line) => /\w/.test(line) && balance.get(line.slice(1)));

/** Counts one edit more. Removing a line that an earlier edit added takes that back, and so does the reverse. */
function addEdit(hunks: Hunk[], counts: LineCounts, balance: Balance): void {
  const fresh: string[] = [];
  for (const { diff } of hunks) {
    const lines = diff.split('\n');
    const mayUndo = revisits(lines, balance);
    for (const line of lines) {
      const sign = signOf(line);
      const earlier = (sign && mayUndo && balance.get(line.slice(1))) || 0;
      if (earlier * sign < 0) {
        balance.set(line.slice(1), earlier + sign);
        counts[sign > 0 ? 'removed' : 'added']--;
      } else if (sign) fresh.push(line);
    }
  }
  // Within one edit nothing is taken back, since a line that it moves is a change.
  for (const line of fresh) {
    balance.set(line.slice(1), (balance.get(line.slice(1)) ?? 0) + signOf(line));
    counts[signOf(line) > 0 ? 'added' : 'removed']++;
  }
}

const signOf = (line: string): number => (line[0] === '+' ? 1 : line[0] === '-' ? -1 : 0);

/** Whether an edit puts an end to the whole content without showing it. */
const replacesUnseen = ({ action, hunks }: CountedEdit): boolean =>
  action === 'write' || action === 'create' || (action === 'delete' && !hunks.length);

/** A new file only gains lines: those that edits took out of it are ones that they had put in. */
function countNewFile(edits: CountedEdit[]): LineCounts | null {
  const current = edits.slice(Math.max(0, edits.findLastIndex(replacesUnseen)));
  if (current[0]?.knownBy === 'name') return null;
  const { added, removed } = countLines(current.flatMap(({ hunks }) => hunks));
  return { added: Math.max(0, added - removed), removed: 0 };
}

/**
 * The lines by which a series of edits changed one file, for where there is no net diff to count.
 * Null if they replaced content that was not recorded, since any share of the new text may have stood there before.
 */
export function countEdits(edits: CountedEdit[], isNew: boolean): LineCounts | null {
  if (isNew) return countNewFile(edits);
  if (edits.some(replacesUnseen)) return null;
  const counts = { added: 0, removed: 0 };
  const balance: Balance = new Map();
  for (const { hunks } of edits) addEdit(hunks, counts, balance);
  return counts;
}

/** The same for a file's change, which has no lines where they cannot be counted; see `isUncounted`. */
export const countChange = (edits: CountedEdit[], isNew: boolean): LineCounts =>
  countEdits(edits, isNew) ?? { added: 0, removed: 0 };
