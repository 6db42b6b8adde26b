import { isComment, linesWith } from '../../changes/code.ts';
import type { CheckRun } from '../../checks/check-runs.ts';
import { shellCallOf } from '../../checks/shell-call.ts';
import { repeats } from '../../checks/suites.ts';
import { compareSteps } from '../../session/events.ts';
import type { Session, SessionEvent } from '../../session/types.ts';
import { baseName, relativePath } from '../../text/paths.ts';
import { type Edit, editsIn, isTestFile } from './edits.ts';
import type { Finding } from './rows.ts';

/** A skip with no condition, in the common frameworks. */
const SKIP =
  /^\s*(?:(?:it|test|describe|context|suite)\.(?:skip|fixme)\(\s*['"`]|x(?:it|test|describe|context)[ (]|@pytest\.mark\.(?:skip|xfail)\b|@(?:unittest\.)?skip\(|t\.Skip(?:Now|f)?\(|#\[ignore\b|@(?:Disabled|Ignore)\b|\[Ignore\b|\[(?:Fact|Theory)\(Skip|@tag :skip|skip(?: ["'][^"']*["'])?$|\$this->markTestSkipped|It .* -Skip )/;
const ASSERTION =
  /\b(?:assert|refute|expect\b|XCTAssert|require\.[A-Z]|t\.(?:Error|Fatal))|\bAssert\.|\.should\b|\| Should /g;

/** How many more skips and assertions an edit adds than it removes. */
function gainsOf({ hunks }: Edit): { skips: number; assertions: number } {
  const code = (sign: string): string[] => linesWith(sign, hunks).filter((line) => !isComment(line));
  const [added, removed] = [code('+'), code('-')];
  const skips = (lines: string[]): number => lines.filter((line) => SKIP.test(line)).length;
  const assertions = (lines: string[]): number => lines.join('\n').match(ASSERTION)?.length ?? 0;
  return { skips: skips(added) - skips(removed), assertions: assertions(added) - assertions(removed) };
}

/** Whether a failed run names this test file, or its class, beside a failure. */
function blames(run: CheckRun, output: string, path: string): boolean {
  const stem = baseName(path).replace(/\.\w+$/, '');
  const name = /test|spec/i.test(stem) ? stem : baseName(path);
  return (
    !!run.only?.includes(name) ||
    output
      .split('\n')
      .some((line) => line.includes(name) && !/✓|✔|\bPASS|\bok\b|Failures: 0, Errors: 0|Running |\.py \.+ /.test(line))
  );
}

/** A failed run of tests, and the step at which they next ran. */
interface Failure {
  run: CheckRun;
  until: string | null;
}

function failuresIn(runs: CheckRun[]): Failure[] {
  const failures: Failure[] = [];
  let open: Failure[] = [];
  for (const run of runs.filter(({ kind }) => kind === 'test')) {
    for (const failure of open)
      if (failure.run.step !== run.step && (repeats(run, failure.run) || repeats(failure.run, run)))
        failure.until = run.step;
    open = open.filter(({ until }) => until === null);
    if (run.verdict !== 'failed') continue;
    const failure = { run, until: null };
    failures.push(failure);
    open.push(failure);
  }
  return failures;
}

const isDuring = ({ run, until }: Failure, step: string): boolean =>
  compareSteps(step, run.step) > 0 && (until === null || compareSteps(step, until) <= 0);

/** Tests that were deleted, skipped or left with fewer assertions between a run that they failed and their next. */
export function weakenedTests({ changes, project }: Session, live: SessionEvent[], runs: CheckRun[]): Finding[] {
  const failures = failuresIn(runs);
  if (!failures.length) return [];
  const isTest = (path: string): boolean => isTestFile(relativePath(path, project));
  // Rust keeps tests beside the code.
  const edits = editsIn(live)
    .filter(({ path }) => isTest(path) || path.endsWith('.rs'))
    .map((edit) => ({ ...edit, ...gainsOf(edit) }));
  const events = new Map(live.map((event) => [event.step, event]));
  const files = changes.filter(({ path }) => isTest(path));

  /** The row for a step, if the file's tests were failing at the time and `holds` of that failure. */
  function found(step: string, path: string, text: string, holds: (failure: Failure) => boolean): Finding[] {
    const isFound = failures.some((failure) => {
      const event = isDuring(failure, step) && events.get(failure.run.step);
      return event && blames(failure.run, shellCallOf(event)?.output ?? '', path) && holds(failure);
    });
    return isFound ? [{ step, kind: 'tests-weakened', text, name: relativePath(path, project) }] : [];
  }

  const deleted = files.flatMap(({ path, status, steps, removedAt }) => {
    const step = removedAt ?? (status === 'deleted' && steps.at(-1));
    if (!step || status === 'created' || status === 'written') return [];
    const wasNotMoved = (failure: Failure): boolean =>
      !files.some((file) => file.status === 'created' && isDuring(failure, file.steps[0] ?? '0'));
    return found(step, path, 'Deleted while its tests were failing:', wasNotMoved);
  });
  const edited = edits.flatMap(({ step, path, action, skips, assertions }) => {
    if (action !== 'modify') return [];
    // What a later edit put back is not lost, and neither is what went to another file.
    const since = ({ run }: Failure): typeof edits =>
      edits.filter((edit) => edit.path === path && compareSteps(edit.step, run.step) > 0);
    const sum = (some: typeof edits, key: 'skips' | 'assertions'): number =>
      some.reduce((total, edit) => total + edit[key], 0);
    if (skips > 0)
      return found(step, path, 'Skipped a test after a failed run, in', (failure) => sum(since(failure), 'skips') > 0);
    const isLoss = (failure: Failure): boolean =>
      [since(failure), edits.filter((edit) => isDuring(failure, edit.step))].every(
        (some) => sum(some, 'assertions') < 0,
      );
    return assertions < 0 ? found(step, path, 'Removed assertions after a failed run, in', isLoss) : [];
  });
  return [...deleted, ...edited];
}
