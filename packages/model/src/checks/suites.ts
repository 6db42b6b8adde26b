import { codeChangedAfter } from '../changes/code.ts';
import { compareSteps } from '../session/events.ts';
import type { FileChange } from '../session/types.ts';
import { pathKey } from '../text/paths.ts';
import { type CheckRun, HOOK } from './check-runs.ts';

/** Some files, of which only a few are ever named. A long session has thousands for each run. */
export interface EditedFiles {
  count: number;
  /** Their paths. Empty where there are too many to name. */
  named: string[];
}

const NAMED_FILES = 2;

export const editedFiles = (paths: string[]): EditedFiles => ({
  count: paths.length,
  named: paths.length > NAMED_FILES ? [] : paths,
});

/** A run that no later one repeated. */
export interface LatestCheck extends CheckRun {
  /** The project's code that changed afterwards. */
  editedAfter: EditedFiles;
}

const KINDS = ['test', 'lint', 'build', 'ci'];
/** A script for a part of the tests: `npm test:e2e`, `pnpm test (api)`. `npm test:ci` runs them all. */
const VARIANT = / .*(?:\w[:_-](?!(?:ci|all|cov(?:erage)?|race|run)$)\w|e2e|\()/;
/** These compile before they test. */
const COMPILER = /^(?:mvn|gradle|sbt|cargo|go|dotnet|swift|mix) /;

const sizeOf = ({ counts }: CheckRun): number => (counts ? counts.passed + counts.failed : 0);

function isSameSuite(later: CheckRun, earlier: CheckRun): boolean {
  if (later.kind !== earlier.kind) {
    const tool = COMPILER.exec(later.suite)?.[0];
    return (
      later.kind === 'test' && earlier.kind === 'build' && !!later.counts && !!tool && earlier.suite.startsWith(tool)
    );
  }
  if (later.suite.split(', ').includes(earlier.suite) || later.suite === earlier.suite) return true;
  // `lint:fix` checks all that `lint` does.
  if (later.kind === 'lint' && `${earlier.suite}:`.startsWith(`${later.suite.replace(/[:_-]fix$/, '')}:`)) return true;
  // A hook may run only the tests of the files that changed.
  if (later.suite === HOOK && sizeOf(later) * 2 < sizeOf(earlier)) return false;
  if (VARIANT.test(later.suite) || VARIANT.test(earlier.suite)) return false;
  if (later.runner && earlier.runner) return later.runner === earlier.runner;
  // `npm test` and `npx vitest` are two names for one thing.
  return later.isScript ? !earlier.isScript : earlier.isScript && later.kind === 'test';
}

/** Whether each file or name that `only` lists is one of `earlier`'s, or holds one. */
function isAsWide(only: string | null, earlier: string | null): boolean {
  if (only === null || earlier === null) return only === null;
  const [wide, narrow] = [only.split(/,? /), earlier.split(/,? /)];
  const isPath = (target: string): boolean => /[\\/.]/.test(target);
  const plain = (path: string): string => path.replace(/^\.\/|\/(?:\.\.\.)?$/g, '');
  const holds = (outer: string, inner: string): boolean =>
    inner.startsWith(outer) && !/^\w/.test(inner.slice(outer.length));
  const paths = narrow.filter(isPath);
  // A name narrows a run, so it must be one that the earlier run had too, if only as one of its alternatives.
  const isShared = (name: string): boolean => [name, ...name.split('|')].some((each) => narrow.includes(each));
  return (
    wide.every((target) => isPath(target) || isShared(target)) &&
    (paths.length ? paths : narrow).every((inner) => wide.some((outer) => holds(plain(outer), plain(inner))))
  );
}

/** Whether a run repeats all that an earlier one checked, so that its result replaces that one's. */
export function repeats(later: CheckRun, earlier: CheckRun): boolean {
  const isSamePlace =
    later.kind === 'ci' || !later.folder || !earlier.folder || pathKey(later.folder) === pathKey(earlier.folder);
  return isSamePlace && isSameSuite(later, earlier) && isAsWide(later.only, earlier.only);
}

/** Whether a script that passed may have repeated a lint, a build or tests with no result, which then cannot be said to stand. */
export const mayRepeat = (later: CheckRun, earlier: CheckRun): boolean =>
  later.isGate &&
  later.verdict === 'passed' &&
  earlier.kind !== 'ci' &&
  (earlier.kind === 'test' ? earlier.verdict === 'unknown' : earlier.verdict !== 'passed');

/** Each latest run is compared with every other and counts the files edited since, so older runs of parts are let go. */
const MOST_LATEST = 50;

/** The latest run of each suite: tests, then lint, builds and CI, and of each kind the widest first. */
export function latestChecks(runs: CheckRun[], changes: FileChange[], project: string | null): LatestCheck[] {
  const latest: CheckRun[] = [];
  for (const run of runs.toReversed()) {
    if (run.only && latest.length >= MOST_LATEST) continue;
    if (!latest.some((later) => repeats(later, run) || mayRepeat(later, run))) latest.push(run);
  }
  return latest
    .sort(
      (a, b) =>
        KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || Number(!!a.only) - Number(!!b.only) || sizeOf(b) - sizeOf(a),
    )
    .map((run) => ({
      ...run,
      editedAfter: editedFiles(codeChangedAfter(run.step, changes, project).map(({ path }) => path)),
    }));
}

/** The run to show where there is room for one of its kind: the widest, unless a whole suite or a later run failed. */
export function leadingCheck(latest: LatestCheck[], kind: CheckRun['kind']): LatestCheck | null {
  const runs = latest.filter((run) => run.kind === kind);
  const [widest] = runs;
  if (!widest) return null;
  return (
    runs.find((run) => run.verdict === 'failed' && (!run.only || compareSteps(run.step, widest.step) >= 0)) ?? widest
  );
}

export const leadingTests = (latest: LatestCheck[]): LatestCheck | null => leadingCheck(latest, 'test');
