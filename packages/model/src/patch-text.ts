import { isStillChanged } from './overview.ts';
import { relativePath } from './paths.ts';
import type { FileChange, Hunk } from './types.ts';

function hunkText({ diff, oldStart, newStart }: Hunk): string {
  const lines = diff.split('\n');
  const range = (start: number | null, sign: string): string => {
    const count = lines.filter((line) => line[0] === ' ' || line[0] === sign).length;
    return `${sign}${count ? start : Math.max(0, (start ?? 0) - 1)},${count}`;
  };
  return `@@ ${range(oldStart, '-')} ${range(newStart, '+')} @@\n${diff}\n`;
}

/** Whether a file's change can be stated exactly, and from the project's folder. */
export const fitsInPatch = (
  change: Omit<FileChange, 'hunks' | 'versions' | 'steps'>,
  project: string | null,
): boolean =>
  change.basis === 'net' && !change.trimmed && !change.removedAt && relativePath(change.path, project) !== change.path;

/** The net diffs as a patch that `git apply` takes. */
export function patchText(changes: FileChange[], project: string | null): string {
  return changes
    .filter((change) => fitsInPatch(change, project) && isStillChanged(change))
    .map(({ path, status, hunks }) => {
      const relative = relativePath(path, project);
      // Git reads a quoted name as C does, which agrees with JSON on every character that needs it here.
      const name = (side: string): string =>
        /["\\\t\n]/.test(relative) ? JSON.stringify(`${side}/${relative}`) : `${side}/${relative}`;
      const mode =
        status === 'created' ? 'new file mode 100644\n' : status === 'deleted' ? 'deleted file mode 100644\n' : '';
      const sides = `--- ${status === 'created' ? '/dev/null' : name('a')}\n+++ ${status === 'deleted' ? '/dev/null' : name('b')}\n`;
      return `diff --git ${name('a')} ${name('b')}\n${mode}${hunks.length ? sides : ''}${hunks.map(hunkText).join('')}`;
    })
    .join('');
}
