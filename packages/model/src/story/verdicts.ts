import { isStillChanged } from '../changes/hunks.ts';
import { type CheckRun, describeResult } from '../checks/check-runs.ts';
import type { FileChange } from '../session/types.ts';
import type { FileSummary } from './overview.ts';

/** What the run's own output says, never what the assistant claimed. */
export const verdictOf = (run: CheckRun): { tone: 'passed' | 'failed' | 'muted'; text: string } => ({
  tone: run.verdict === 'unknown' ? 'muted' : run.verdict,
  text: describeResult(run) + (run.only ? ' (part of the suite)' : ''),
});

/** A word for a file that is not simply modified. */
export function statusOf(file: FileSummary | FileChange): string {
  if (file.removedAt && file.status !== 'deleted') return 'removed';
  if (file.unknownAfter && file.status === 'modified') return 'content unknown';
  if (file.status === 'modified' && !isStillChanged(file)) return 'changed back';
  return { created: 'new', deleted: 'deleted', written: 'written', modified: '' }[file.status];
}
