import type { CheckRun } from '../../checks/check-runs.ts';
import { shellCallOf } from '../../checks/shell-call.ts';
import { repeats } from '../../checks/suites.ts';
import { compareSteps } from '../../session/events.ts';
import type { Session, SessionEvent } from '../../session/types.ts';
import { baseName, relativePath } from '../../text/paths.ts';
import { type Edit, editsIn, isComment, isTestFile, linesWith } from './edits.ts';
import type { Finding } from './rows.ts';

/** A skip with no condition, in the common frameworks. */
const SKIP =
  /^\s*(?:(?:it|test|describe|context|suite)\.(?:skip|fixme)\(\s*['"`]|x(?:it|test|describe|context)[ (]|@pytest\.mark\.(?:skip|xfail)\b|@(?:unittest\.)?skip\(|t\.Skip(?:Now|f)?\(|#\[ignore\b|@(?:Disabled|Ignore)\b|\[Ignore\b|\[(?:Fact|Theory)\(Skip|@tag :skip|skip(?: ["'][^"']*["'])?$|\$this->markTestSkipped|It .* -Skip )/;
const ASSERTION =
  /\b(?:assert|refute|expect\b|XCTAssert|require\.[A-Z]|t\.(?:Error|Fatal))|\bAssert\.|\.should\b|\| Should /g;

/** How many more matches the edits add than they remove. */
function gainOf(edits: Edit[], pattern: RegExp): number {
  const hunks = edits.flatMap((edit) => edit.hunks);
  const count = (sign: string): number =>
    linesWith(sign, hunks).reduce((sum, line) => sum + (isComment(line) ? 0 : (line.match(pattern)?.length ?? 0)), 0);
  return count('+') - count('-');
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

/** Tests that were deleted, skipped or left with fewer assertions between a run that they failed and the next pass. */
export function weakenedTests({ changes, project }: Session, live: SessionEvent[], runs: CheckRun[]): Finding[] {
  const failures = runs.filter(({ kind, verdict }) => kind === 'test' && verdict === 'failed');
  if (!failures.length) return [];
  // Rust keeps tests beside the code.
  const holdsTests = ({ path }: { path: string }): boolean =>
    isTestFile(relativePath(path, project)) || path.endsWith('.rs');
  const edits = editsIn(live).filter(holdsTests);
  const files = changes.filter(holdsTests);
  return failures.flatMap((run) => {
    const isLater = (step: string): boolean => compareSteps(step, run.step) > 0;
    const next = runs.find((each) => isLater(each.step) && (repeats(each, run) || repeats(run, each)));
    const isMeanwhile = (step: string): boolean => isLater(step) && (!next || compareSteps(step, next.step) <= 0);
    const event = live.find(({ step }) => step === run.step);
    const output = (event && shellCallOf(event)?.output) ?? '';
    const meanwhile = edits.filter(({ step }) => isMeanwhile(step));
    // Assertions that went to another file are not lost.
    const isNetLoss = gainOf(meanwhile, ASSERTION) < 0;
    const isMoved = files.some(({ status, steps }) => status === 'created' && isMeanwhile(steps[0] ?? '0'));
    return files.flatMap(({ path, status, steps, removedAt }): Finding[] => {
      const found = (step: string | undefined, text: string): Finding[] =>
        step && blames(run, output, path)
          ? [{ step, kind: 'tests-weakened', text, name: relativePath(path, project) }]
          : [];
      const deletedAt = removedAt ?? (status === 'deleted' ? steps.at(-1) : undefined);
      if (deletedAt) {
        const wasThere = status !== 'created' && status !== 'written' && isTestFile(relativePath(path, project));
        return wasThere && isMeanwhile(deletedAt) && !isMoved
          ? found(deletedAt, 'Deleted while its tests were failing:')
          : [];
      }
      const own = meanwhile.filter((edit) => edit.path === path);
      // What a later edit put back is not lost either.
      const untilTheEnd = edits.filter((edit) => edit.path === path && isLater(edit.step));
      const skipping = own.find((edit) => edit.action === 'modify' && gainOf([edit], SKIP) > 0);
      if (skipping && gainOf(untilTheEnd, SKIP) > 0)
        return found(skipping.step, 'Skipped a test after a failed run, in');
      if (!isNetLoss || gainOf(untilTheEnd, ASSERTION) >= 0) return [];
      return found(
        own.find((edit) => gainOf([edit], ASSERTION) < 0)?.step,
        'Removed assertions after a failed run, in',
      );
    });
  });
}
