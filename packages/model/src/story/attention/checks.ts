import { codeChangedAfter } from '../../changes/code.ts';
import { type CheckRun, checkRunsOf } from '../../checks/check-runs.ts';
import { actionsIn } from '../../checks/shell-call.ts';
import { type LatestCheck, repeats } from '../../checks/suites.ts';
import { describeTests } from '../../checks/test-counts.ts';
import { compareSteps, isMarker } from '../../session/events.ts';
import type { FileChange, Session, SessionEvent } from '../../session/types.ts';
import { projectPath } from '../../text/file-kinds.ts';
import { baseName } from '../../text/paths.ts';
import { isPush } from '../commits.ts';
import { isTestFile } from './edits.ts';
import type { Finding } from './rows.ts';

const after = (live: SessionEvent[], step: string): SessionEvent[] =>
  live.filter((event) => compareSteps(event.step, step) > 0);

/** Programs that are not understood, and may well run checks. One with no name could not be read. */
const MAY_CHECK = /test|spec|check|verif|^(?:ci|make|just|task|mise|rake|)(?:\.\w+)?$/i;

const ALL_CHECKS = /(?:^| )(?:ci|check|verify|validate|all|make)$/;

/** Whether a step may have run any check unseen: it was left out, or ran a script that stands for several. */
const mayHaveChecked = (event: SessionEvent): boolean =>
  isMarker(event) ||
  actionsIn(event).some((action) => action.kind === 'unknown' && MAY_CHECK.test(action.name)) ||
  checkRunsOf(event).some(({ isScript, suite, verdict }) => isScript && ALL_CHECKS.test(suite) && verdict !== 'failed');

function failureOf(run: CheckRun, later: SessionEvent[]): string | null {
  const { kind, suite, folder, only, counts } = run;
  // After another push, CI's failure is that of older code.
  if (kind === 'ci') return later.some(isPush) ? null : 'CI had failed when it was last looked at';
  const passes = later.flatMap(checkRunsOf).filter(({ verdict }) => verdict === 'passed');
  const partPassed = passes.some((each) => each.kind === kind && each.suite === suite && each.folder === folder);
  // One file has many spellings, so a later part may be the same part.
  if ((only && partPassed) || passes.some((each) => each.kind === 'ci') || later.some(mayHaveChecked)) return null;
  const details = [
    counts?.failed && describeTests(counts),
    only && 'part of the suite',
    partPassed && 'a part passed later',
  ];
  const detail = details.filter(Boolean).join('; ');
  const place = folder && folder !== '.' ? ` in ${baseName(folder)}` : '';
  return `Failed when last run: ${suite}${place}${detail && ` (${detail})`}`;
}

/** Suites whose last run failed, where nothing that followed may have been another. */
export const failingChecks = (live: SessionEvent[], latest: LatestCheck[]): Finding[] =>
  latest.flatMap((run): Finding[] => {
    const isPartOfFailure = latest.some(
      (whole) => run.only && !whole.only && whole.verdict === 'failed' && repeats(whole, run),
    );
    const text = run.verdict === 'failed' && !isPartOfFailure && failureOf(run, after(live, run.step));
    return text ? [{ step: run.step, kind: 'check-failing', text }] : [];
  });

/** Code that changed after the last test run or, in a project that is seen to have tests, with no run at all. */
export function untestedCode(
  { changes, project }: Session,
  live: SessionEvent[],
  runs: CheckRun[],
  realChanges: FileChange[],
): Finding[] {
  const lastRun = runs.findLast(({ kind, verdict }) => kind === 'test' || (kind === 'ci' && verdict === 'passed'));
  const hasRun = runs.some(({ kind }) => kind === 'test');
  const isOwnTest = (path: string): boolean => isTestFile(projectPath(path, project) ?? '');
  const hasTests =
    hasRun ||
    changes.some(({ path }) => isOwnTest(path)) ||
    live.some(
      (event) => event.type === 'tool' && event.kind === 'read' && event.outcome === 'ok' && isOwnTest(event.path),
    );
  if (!hasTests) return [];
  const since = after(live, lastRun?.step ?? '0').findLast(mayHaveChecked)?.step ?? lastRun?.step ?? '0';
  // Checks leads with the whole suite, and counts more files since that.
  const which = lastRun?.only ? ', which was of a part' : '';
  const text = hasRun ? `Changed after the last test run${which}:` : 'No test run was seen after changes to';
  return codeChangedAfter(since, realChanges, project).map(({ step, name }) => ({
    step,
    kind: 'untested',
    text,
    name,
  }));
}
