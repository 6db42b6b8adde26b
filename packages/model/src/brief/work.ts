/** The sections that say what was done. */

import type { LineCounts } from '../changes/hunks.ts';
import { isStillChanged } from '../changes/hunks.ts';
import type { LatestCheck } from '../checks/suites.ts';
import { liveEvents, mainStep } from '../session/events.ts';
import type { FileChange } from '../session/types.ts';
import { describeCheck, describeMissingChecks, gistOf, rankChecks } from '../story/account.ts';
import { commandLine } from '../story/call-summary.ts';
import { isPush } from '../story/commits.ts';
import { pullRequestTitle } from '../tasks/delivery.ts';
import { projectPath } from '../text/file-kinds.ts';
import { plural } from '../text/format.ts';
import type { Item } from './layout.ts';
import { inline } from './quoting.ts';
import type { Told } from './told.ts';

export const commitLine = (sha: string | null, subject: string): string =>
  `- Commit ${sha ? `${sha.slice(0, 7)} ` : ''}${inline(subject)}`;

/** Commits, pull requests, and the reports of earlier tasks that made no commit. The latest are kept. */
export function deliveredIn({ session, overview, at }: Told): Item[] {
  const live = liveEvents(session.events);
  const push = live.findLast(isPush);
  const found = [
    ...overview.commits.map(({ step, sha, subject }) => ({ step, text: commitLine(sha, subject) })),
    ...live.flatMap((event) => {
      const title = pullRequestTitle(event);
      return title === null ? [] : { step: event.step, text: `- Pull request${title && ` ${inline(title)}`}` };
    }),
    ...(push ? [{ step: push.step, text: '- Last run of git push' }] : []),
    ...overview.tasks.slice(0, -1).flatMap(({ title, result, commits }) => {
      if (!result || commits.length) return [];
      return {
        step: result.step,
        text: `- For ${inline(title, 100)} the assistant reported ${inline(gistOf(result), 200)}`,
      };
    }),
  ];
  return found
    .sort((a, b) => mainStep(a.step) - mainStep(b.step))
    .map(({ step, text }, index) => ({ text: `${text} (${at(step)})`, priority: index }));
}

export function fileLine(name: string, lines: LineCounts | null, status: string): string {
  const counts = lines && lines.added + lines.removed > 0 && `+${lines.added} -${lines.removed}`;
  const facts = [status, counts].filter(Boolean).join(', ');
  return `- ${name}${facts && ` (${facts})`}`;
}

function statusIn({ status, removedAt }: FileChange): string {
  if (removedAt || status === 'deleted') return 'deleted';
  return status === 'created' ? 'new' : '';
}

/** The project's own are kept first, and of those the last to be changed. Counts that are only a part are not given. */
export const changedFiles = ({ session: { changes, project }, path }: Told): Item[] =>
  changes.filter(isStillChanged).map((change) => ({
    text: fileLine(path(change.path), change.unknownAfter ? null : change, statusIn(change)),
    priority: projectPath(change.path, project) ? mainStep(change.steps.at(-1) ?? '0') : -1,
  }));

export function lastChecks<Run extends LatestCheck>(latest: Run[], placeOf: (run: Run) => string): Item[] {
  const { leading, others } = rankChecks(latest);
  const missing = describeMissingChecks(latest);
  const runs = [...leading, ...others].map((run) => {
    const folder = run.folder && run.folder !== '.' ? ` in ${inline(run.folder, 80)}` : '';
    const edited = run.editedAfter.count ? `; ${plural(run.editedAfter.count, 'file')} edited since` : '';
    return {
      text: `- ${describeCheck(run)}, from ${inline(commandLine(run.command), 100)}${folder} (${placeOf(run)})${edited}`,
    };
  });
  return missing ? [{ text: `${missing}.` }, ...runs] : runs;
}
