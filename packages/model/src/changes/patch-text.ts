import { grouped } from '../session/grouped.ts';
import type { FileChange, Hunk } from '../session/types.ts';
import type { FileSummary } from '../story/overview.ts';
import { relativePath } from '../text/paths.ts';
import { isStillChanged } from './hunks.ts';

function hunkText({ diff, oldStart, newStart }: Hunk): string {
  const lines = diff.split('\n');
  const range = (start: number | null, sign: string): string => {
    const count = lines.filter((line) => line[0] === ' ' || line[0] === sign).length;
    return `${sign}${count ? start : Math.max(0, (start ?? 0) - 1)},${count}`;
  };
  return `@@ ${range(oldStart, '-')} ${range(newStart, '+')} @@\n${diff}\n`;
}

type Change = FileChange | FileSummary;

/** Why a file's change cannot be stated exactly and from the project's folder, or null if it can. */
export function whyNotInPatch(change: Change, project: string | null): string | null {
  const { path, status, basis, trimmed, unknownAfter } = change;
  if (!project) return 'The project’s folder was not recorded';
  if (relativePath(path, project) === path) return 'Outside the project’s folder';
  if (basis === 'net' && !trimmed) return null;
  if (status === 'deleted') return 'Deleted, and its text is not in this replay';
  if (unknownAfter) return 'Changed by a command whose result was not recorded';
  if (trimmed) return 'Part of its diff was left out of this replay';
  return status === 'written' ? 'Written over whatever was there' : 'The whole file was not recorded';
}

export const isInPatch = (change: Change, project: string | null): boolean =>
  isStillChanged(change) && !whyNotInPatch(change, project);

/** The changed files that the patch lacks, by reason, from the project's folder. */
export function lackedByPatch(changes: Change[], project: string | null): { reason: string; paths: string[] }[] {
  const byReason = grouped(changes.filter(isStillChanged), (change) => whyNotInPatch(change, project));
  return [...byReason].flatMap(([reason, files]) =>
    reason ? { reason, paths: files.map(({ path }) => relativePath(path, project)) } : [],
  );
}

/** Whether masking altered a file's text or its name. */
export const isMaskedFile = ({ masked, path }: Pick<FileChange, 'masked' | 'path'>, project: string | null): boolean =>
  masked || relativePath(path, project).includes('[masked:');

/** The files of the patch that are not as the session left them, from the project's folder. */
export const maskedInPatch = (changes: Change[], project: string | null): string[] =>
  changes
    .filter((change) => isInPatch(change, project) && isMaskedFile(change, project))
    .map(({ path }) => relativePath(path, project));

export const MASKED_PATCH = 'The patch may not apply, or may write masks into your code. Text was masked in';

/** Git skips what stands before the first file. Names are quoted, so that none can start a line of its own. */
function warningOf(text: string, paths: string[]): string {
  if (!paths.length) return '';
  return `# ${text}:\n${paths.map((path) => `#   ${JSON.stringify(path)}\n`).join('')}\n`;
}

/** The net diffs as a patch that `git apply` takes, under warnings that name the files which it lacks or masks. */
export function patchText(changes: FileChange[], project: string | null): string {
  const diffs = changes
    .filter((change) => isInPatch(change, project))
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
  const lacked = lackedByPatch(changes, project).map(({ reason, paths }) =>
    warningOf(`Not in this patch. ${reason}`, paths),
  );
  return [warningOf(MASKED_PATCH, maskedInPatch(changes, project)), ...lacked, ...diffs].join('');
}
