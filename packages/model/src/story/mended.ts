import { type CheckRun, HOOK } from '../checks/check-runs.ts';
import { actionsIn, isCheck } from '../checks/shell-call.ts';
import { appliedEdits, compareSteps } from '../session/events.ts';
import type { FileChange, SessionEvent } from '../session/types.ts';
import { commitOf } from './commits.ts';

/** Whether a step shows that a failure is over: its formatter ran, or its hook let a commit pass. */
export function mends(event: SessionEvent, { kind, suite, command }: CheckRun): boolean {
  const actions = actionsIn(event);
  if (suite === HOOK && command.startsWith('git commit'))
    return !!commitOf(event) && !actions.some((action) => action.kind === 'skipsCommitHooks');
  const formatter = suite.replace(/[:_-]check$/, '');
  return kind === 'lint' && actions.some((action) => action.kind === 'unknown' && action.name === formatter);
}

export const isMended = (run: CheckRun, live: SessionEvent[]): boolean =>
  run.verdict === 'failed' && live.some((event) => compareSteps(event.step, run.step) > 0 && mends(event, run));

const FORMATTER = /fmt|format|prettier|black|isort|goimports/;

/** Whether all that a step could have changed, it changed through a formatter or a linter's fixes. */
function onlyFormats(event: SessionEvent): boolean {
  const actions = actionsIn(event);
  return (
    actions.length > 0 &&
    appliedEdits(event).every(({ knownBy }) => knownBy === 'name') &&
    actions.every((action) => isCheck(action) || (action.kind === 'unknown' && FORMATTER.test(action.name)))
  );
}

/** The changes, without the steps that only formatted. Those leave no code untested. */
export function withoutFormatting(changes: FileChange[], live: SessionEvent[]): FileChange[] {
  const formatting = new Set(live.filter(onlyFormats).map(({ step }) => step));
  return changes.map((change) => ({ ...change, steps: change.steps.filter((step) => !formatting.has(step)) }));
}
