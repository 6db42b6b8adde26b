import { formatNumber, plural } from '../text/format.ts';
import type { Traced } from './origins.ts';
import type { ReviewOverview } from './overview.ts';
import type { Evidence, Review, ReviewFile } from './types.ts';

export const EVIDENCE_LABELS: Record<Evidence, string> = {
  edit: 'written by an edit',
  shell: 'written by a command',
  plan: 'stood in a plan or brief',
  commit: 'only committed by the session',
};

/** Rounded down, so that 100% means every line. */
export function describeTraced({ lines, written, committed }: Traced): string {
  if (!lines) return 'No added line to trace';
  const share = `${formatNumber(written)} of ${plural(lines, 'added line')} (${Math.floor((100 * written) / lines)}%)`;
  return `${share} traced to a session${committed ? `, and ${formatNumber(committed)} more only committed by one` : ''}`;
}

export const describeSize = (
  { commits }: Pick<Review, 'commits'>,
  { changed }: Pick<ReviewOverview, 'changed'>,
): string =>
  `${plural(commits.length, 'commit')}, ${plural(changed.files, 'file')}, +${formatNumber(changed.added)} −${formatNumber(changed.removed)}`;

const MODE_NAMES: Record<string, string> = {
  100644: 'a plain file',
  100755: 'executable',
  120000: 'a symbolic link',
  160000: 'a submodule',
};

/** What happened to a file, beside the changes to its lines. */
export function remarksOnFile(file: Omit<ReviewFile, 'hunks' | 'lines'>): string[] {
  const { status, oldPath, oldMode, mode, binary, generated } = file;
  const modeName = mode && mode !== (oldMode ?? '100644') && MODE_NAMES[mode];
  return [
    status === 'added' && 'new',
    status === 'deleted' && 'deleted',
    oldPath && `renamed from ${oldPath}`,
    modeName && `${oldMode ? 'now ' : ''}${modeName}`,
    binary && 'binary',
    generated && 'generated',
  ].flatMap((remark) => remark || []);
}
