import type { SessionEvent, ToolOf } from '../session/types.ts';
import { type CheckKind, checksIn } from './checks.ts';
import { type TestCounts, testCounts } from './test-counts.ts';

/** A shell call that tests, lints, builds or commits, and what came of it. */
export interface CheckRun {
  call: ToolOf<'shell'>;
  kinds: CheckKind[];
  tests: TestCounts | null;
  failed: CheckKind | null;
  succeeded: CheckKind[];
}

/** Git's own report of a commit: `[main 1a2b3c4] Subject`. */
export const COMMIT_LINE = /^\[(?:[^\]\n]{1,200} )?([0-9a-f]{7,40})\] (.*)/m;

function runOf(call: ToolOf<'shell'>): CheckRun | null {
  const kinds = call.outcome === 'rejected' ? [] : checksIn(call.command);
  if (!kinds.length) return null;
  const tests = kinds.includes('test') && call.output ? testCounts(call.output) : null;
  // The output outranks the exit status, which a pipe hides and a later command in the chain can spoil.
  const proven = kinds.filter((kind) =>
    kind === 'test'
      ? tests?.failed === 0 && tests.passed > 0
      : kind === 'commit' && COMMIT_LINE.test(call.output ?? ''),
  );
  if (tests?.failed) return { call, kinds, tests, failed: 'test', succeeded: proven };
  if (call.outcome !== 'failed') {
    const quiet = call.outcome === 'ok' ? kinds.filter((kind) => kind !== 'test' && !proven.includes(kind)) : [];
    return { call, kinds, tests, failed: null, succeeded: [...proven, ...quiet] };
  }
  const reached = kinds.findLastIndex((kind) => proven.includes(kind)) + 1;
  return { call, kinds, tests, failed: kinds[reached] ?? null, succeeded: kinds.slice(0, reached) };
}

/** Chapters, trouble and the overview all ask about the same calls. */
const runs = new WeakMap<SessionEvent, CheckRun | null>();

export function checkRunOf(event: SessionEvent): CheckRun | null {
  if (event.type !== 'tool' || event.kind !== 'shell') return null;
  if (!runs.has(event)) runs.set(event, runOf(event));
  return runs.get(event) ?? null;
}
