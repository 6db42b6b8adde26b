import { type CheckRun, describeResult } from '../checks/check-runs.ts';
import type { FileChange } from '../session/types.ts';
import { plural } from '../text/format.ts';
import { type FileSummary, isStillChanged, type Overview } from './overview.ts';

/** What the run's own output says, never what the assistant claimed. */
export const verdictOf = (run: CheckRun): { tone: 'passed' | 'failed' | 'muted'; text: string } => ({
  tone: run.verdict === 'unknown' ? 'muted' : run.verdict,
  text: describeResult(run) + (run.only ? ' (part of the suite)' : ''),
});

/** What to say of a session whose list of trouble is empty. */
export const describeNoTrouble = ({ notUnderstood: { length } }: Overview): string =>
  length ? `None recognised; the result of ${plural(length, 'command')} was not understood` : 'No trouble seen';

/** A word for a file that is not simply modified. */
export function statusOf(file: FileSummary | FileChange): string {
  if (file.removedAt) return 'removed';
  if (file.status === 'modified' && !isStillChanged(file)) return 'changed back';
  return { created: 'new', deleted: 'deleted', written: 'written', modified: '' }[file.status];
}
