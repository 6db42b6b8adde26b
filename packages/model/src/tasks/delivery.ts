import { actionsIn, shellCallOf } from '../checks/shell-call.ts';
import type { SessionEvent } from '../session/types.ts';
import { commitOf, isPush } from '../story/commits.ts';

/** The title of the pull request that a call opened. It is empty where the command does not spell one out. */
export function pullRequestTitle(event: SessionEvent): string | null {
  const opened = actionsIn(event).find((action) => action.kind === 'pullRequest');
  const call = opened && shellCallOf(event);
  return call && call.status !== 'failed' ? opened.title : null;
}

export const delivers = (event: SessionEvent): boolean =>
  !!commitOf(event) || isPush(event) || pullRequestTitle(event) !== null;
