import type { CheckRun } from '../../checks/check-runs.ts';
import { actionsIn } from '../../checks/shell-call.ts';
import type { LatestCheck } from '../../checks/suites.ts';
import { describeTests } from '../../checks/test-counts.ts';
import { compareSteps, isMarker } from '../../session/events.ts';
import type { FileChange, Session, SessionEvent } from '../../session/types.ts';
import { isGenerated, isOutside } from '../../text/file-kinds.ts';
import { relativePath } from '../../text/paths.ts';
import { oneLine } from '../../text/text.ts';
import { isPush } from '../commits.ts';
import { editsIn, isCode, isComment, isTestFile, linesWith } from './edits.ts';
import type { Finding } from './rows.ts';

const COMMAND_LENGTH = 80;
const FAILED = { test: 'Tests failed', lint: 'Lint failed', build: 'The build failed' };

const after = (live: SessionEvent[], step: string): SessionEvent[] =>
  live.filter((event) => compareSteps(event.step, step) > 0);

/** Suites whose last run failed. Steps that were left out may hold a later one. */
export function failingChecks(live: SessionEvent[], latest: LatestCheck[]): Finding[] {
  return latest.flatMap(({ step, kind, verdict, command, counts }): Finding[] => {
    if (verdict !== 'failed') return [];
    const later = after(live, step);
    if (later.some(isMarker)) return [];
    if (kind === 'ci') {
      const text = `CI had failed when it was last looked at${later.some(isPush) ? ', before a later push' : ''}`;
      return [{ step, kind: 'check-failing', text }];
    }
    const name = oneLine(command, COMMAND_LENGTH) + (counts?.failed ? ` (${describeTests(counts)})` : '');
    return [{ step, kind: 'check-failing', text: `${FAILED[kind]} in the last run of`, name }];
  });
}

/** Programs that are not understood, and may well run tests. One with no name could not be read. */
const MAY_TEST = /test|spec|check|verif|^(?:ci|make|just|task|mise|rake|)(?:\.\w+)?$/i;

const mayHaveTested = (event: SessionEvent): boolean =>
  isMarker(event) || actionsIn(event).some((action) => action.kind === 'unknown' && MAY_TEST.test(action.name));

/** Code that changed after the last test run or, in a project that is seen to have tests, with no run at all. */
export function untestedCode({ changes, project }: Session, live: SessionEvent[], runs: CheckRun[]): Finding[] {
  const lastRun = runs.findLast(({ kind, verdict }) => kind === 'test' || (kind === 'ci' && verdict === 'passed'));
  const hasRun = runs.some(({ kind }) => kind === 'test');
  const isOwnTest = (path: string): boolean => !isOutside(path, project) && isTestFile(relativePath(path, project));
  const hasTests =
    hasRun ||
    changes.some(({ path }) => isOwnTest(path)) ||
    live.some(
      (event) => event.type === 'tool' && event.kind === 'read' && event.outcome === 'ok' && isOwnTest(event.path),
    );
  if (!hasTests) return [];
  const since = after(live, lastRun?.step ?? '0').findLast(mayHaveTested)?.step ?? lastRun?.step ?? '0';
  const edits = editsIn(after(live, since));
  const onlyComments = (path: string, step: string): boolean => {
    const hunks = edits.flatMap((edit) => (edit.step === step && edit.path === path ? edit.hunks : []));
    return hunks.length > 0 && linesWith('+-', hunks).every(isComment);
  };
  const isGone = ({ status, removedAt, basis, added, removed }: FileChange): boolean =>
    status === 'deleted' || !!removedAt || (basis === 'net' && !added && !removed);
  return changes.flatMap((change): Finding[] => {
    const name = relativePath(change.path, project);
    if (!isCode(name) || isOutside(name, project) || isGenerated(name) || isGone(change)) return [];
    const step = change.steps.find((each) => compareSteps(each, since) > 0 && !onlyComments(change.path, each));
    const text = hasRun ? 'Changed after the last test run:' : 'No test run was seen after changes to';
    return step ? [{ step, kind: 'untested', text, name }] : [];
  });
}
