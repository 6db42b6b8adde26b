import type { FileChange } from '../session/types.ts';
import { type FileSummary, isStillChanged, type TestRun } from './overview.ts';
import { describeTests } from './test-counts.ts';

/** What the run's own output says, never what the assistant claimed. */
export function verdictOf({ counts, outcome }: TestRun): { tone: 'passed' | 'failed' | 'muted'; text: string } {
  const text = counts && describeTests(counts);
  if (text && counts.failed) return { tone: 'failed', text };
  if (outcome === 'failed')
    return { tone: 'failed', text: text ? `${text}, but the command failed` : 'Failed, with no counts' };
  if (text) return { tone: counts.passed ? 'passed' : 'muted', text };
  return { tone: 'muted', text: outcome === 'unknown' ? 'Result not recorded' : 'Ran, with no counts' };
}

/** A word for a file that is not simply modified. */
export function statusOf(file: FileSummary | FileChange): string {
  if (file.removedAt) return 'removed';
  if (file.status === 'modified' && !isStillChanged(file)) return 'changed back';
  return { created: 'new', deleted: 'deleted', written: 'written', modified: '' }[file.status];
}
