import type { FileChange, Hunk } from '../session/types.ts';
import { type FileSummary, isStillChanged } from '../story/overview.ts';
import { relativePath } from '../text/paths.ts';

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
  change.basis === 'net' &&
  !change.trimmed &&
  (!change.removedAt || change.status === 'deleted') &&
  relativePath(change.path, project) !== change.path;

/** Whether masking altered a file's text or its name. */
export const isMaskedFile = ({ masked, path }: Pick<FileChange, 'masked' | 'path'>, project: string | null): boolean =>
  masked || relativePath(path, project).includes('[masked:');

/** The files of the patch that are not as the session left them, from the project's folder. */
export const maskedInPatch = (changes: (FileChange | FileSummary)[], project: string | null): string[] =>
  changes
    .filter((change) => fitsInPatch(change, project) && isStillChanged(change) && isMaskedFile(change, project))
    .map(({ path }) => relativePath(path, project));

export const MASKED_PATCH = 'The patch may not apply, or may write masks into your code. Text was masked in';

/** Git skips what stands before the first file. Names are quoted, so that none can start a line of its own. */
function warningOf(paths: string[]): string {
  if (!paths.length) return '';
  return `# ${MASKED_PATCH}:\n${paths.map((path) => `#   ${JSON.stringify(path)}\n`).join('')}\n`;
}

/** The net diffs as a patch that `git apply` takes, under a warning if any of them is masked. */
export function patchText(changes: FileChange[], project: string | null): string {
  const diffs = changes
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
    });
  return warningOf(maskedInPatch(changes, project)) + diffs.join('');
}
