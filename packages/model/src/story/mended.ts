import { type CheckRun, HOOK } from '../checks/check-runs.ts';
import { actionsIn } from '../checks/shell-call.ts';
import { compareSteps } from '../session/events.ts';
import type { SessionEvent } from '../session/types.ts';
import { commitOf } from './commits.ts';

/** Whether a step shows, with no result of its own, that a failure is over: its formatter ran, or its hook let a commit pass. */
export function mends(event: SessionEvent, { kind, suite }: CheckRun): boolean {
  const actions = actionsIn(event);
  if (suite === HOOK) return !!commitOf(event) && !actions.some((action) => action.kind === 'skipsCommitHooks');
  const formatter = suite.replace(/[:_-]check$/, '');
  return kind === 'lint' && actions.some((action) => action.kind === 'unknown' && action.name === formatter);
}

export const isMended = (run: CheckRun, live: SessionEvent[]): boolean =>
  run.verdict === 'failed' && live.some((event) => compareSteps(event.step, run.step) > 0 && mends(event, run));
