import type { CheckAction, CheckKind, ShellAction } from '../session/actions.ts';
import type { SessionEvent } from '../session/types.ts';
import { oneLine } from '../text/text.ts';
import { markedVerdict, type Verdict } from './marks.ts';
import { actionsIn, type ShellCall, shellCallOf } from './shell-call.ts';
import { describeTests, type Summary, summariesIn, type TestCounts, totalOf } from './test-counts.ts';

/** One run of tests, lint or a build, or one look at CI, as its own output and exit status report it. */
export interface CheckRun {
  step: string;
  kind: CheckKind;
  verdict: Verdict;
  suite: string;
  folder: string | null;
  /** The files or names to which it was confined. */
  only: string | null;
  counts: TestCounts | null;
  command: string;
  /** Whose summary it printed. */
  runner: string | null;
  isScript: boolean;
}

type Check = ShellAction & CheckAction;

const TEXT_LENGTH = 240;
/** The shell's own words for a program that it could not start. */
const NOT_FOUND =
  /command not found|: not found$|is not recognized as|\bcd:.*no such file|Missing script|No rule to make target|^\S*sh:.*no such file or directory/im;
const DOUBTFUL = /no tests?\b|\bfail|\b0 (?:tests|runs|examples|passing)/i;
const NO_OUTPUT = /^\s*(?:\(?(?:\w+ completed with )?no output\)?)?\s*$/i;

const isCheck = (action: ShellAction): action is Check => 'suite' in action;
const mayRunTests = ({ kind }: ShellAction): boolean => ['test', 'lint', 'build', 'unknown'].includes(kind);

/** The line's actions, and the summaries that each test run among them printed. */
function withSummaries({ actions, output, command }: ShellCall): [ShellAction[], Map<ShellAction, Summary[]>] {
  const has = (kind: ShellAction['kind']): boolean => actions.some((action) => action.kind === kind);
  const mayBeQuoted = has('ci') || (has('print') && !has('test'));
  const summaries = output && !mayBeQuoted ? summariesIn(output) : [];
  const tests = actions.filter(isCheck).filter(({ kind }) => kind === 'test');
  const [first] = tests;
  if (!summaries.length) return [actions, new Map()];
  if (tests.length === summaries.length)
    return [actions, new Map(tests.map((test, index) => [test, summaries.slice(index, index + 1)]))];
  if (first) {
    // Nothing tells which run printed which summary, so together they are one.
    const joined = (texts: (string | null)[]): string => [...new Set(texts)].join(', ');
    const together: Check = {
      ...first,
      suite: joined(tests.map(({ suite }) => suite)),
      text: joined(tests.map(({ text }) => text)),
      only: tests.every(({ only }) => only) ? joined(tests.map(({ only }) => only)) : null,
    };
    const rest = actions.flatMap((action) => (action === first ? together : action.kind === 'test' ? [] : action));
    return [rest, new Map([[together, summaries]])];
  }
  // A program that we do not know, or a build, ran tests.
  const host = actions.findLast(mayRunTests);
  if (!host || !('folder' in host)) return [actions, new Map()];
  const suite = isCheck(host) ? host.suite.replace(/^(mvn|gradle) build$/, '$1 test') : 'name' in host ? host.name : '';
  const text = isCheck(host) ? host.text : command;
  const found: Check = { ...host, kind: 'test', suite, text, only: null, isScript: true };
  const all = actions.flatMap((action) => (action !== host ? action : isCheck(host) ? [found, host] : found));
  return [all, new Map([[found, summaries]])];
}

function printedVerdict(check: Check, counts: TestCounts | null, call: ShellCall): Verdict {
  if (call.output === null) return 'unknown';
  const others = call.actions.filter((action) => action !== check && mayRunTests(action));
  // Two runs of one tool print the same marks, so those say nothing of either.
  const hasTwin = others.some(
    (other) => isCheck(other) && other.kind === check.kind && (other.suite === check.suite || check.isScript),
  );
  const marked = markedVerdict(check, call.output, !others.length);
  if (counts?.failed || (marked === 'failed' && !(hasTwin && call.actions.includes(check)))) return 'failed';
  if (counts) return counts.passed ? 'passed' : 'unknown';
  if (check.passesSilently && call.status === 'ok' && !check.conditional && NO_OUTPUT.test(call.output))
    return 'passed';
  return hasTwin ? 'unknown' : marked;
}

function runsOf(call: ShellCall): CheckRun[] {
  const [actions, summaries] = withSummaries(call);
  const output = call.output ?? '';
  const printed = actions.map((action) =>
    isCheck(action) ? printedVerdict(action, totalOf(summaries.get(action) ?? []), call) : 'unknown',
  );
  // Of the programs whose failure would have ended the call, those before the last one that printed a result passed.
  const reached = printed.findLastIndex((verdict) => verdict !== 'unknown');
  const deciding = actions.flatMap(({ decides }, index) => (decides ? index : []));
  const suspects = deciding.filter((index) => index > reached);
  const lastHeard = actions[reached]?.decides && (printed[reached] === 'failed' || !suspects.length);
  const culprit =
    call.status !== 'failed' ? undefined : lastHeard ? reached : suspects.length === 1 ? suspects[0] : undefined;
  const couldNotStart = output.length < 1000 && NOT_FOUND.test(output);

  function verdictAt(check: Check, index: number): Verdict | null {
    const verdict = printed[index] ?? 'unknown';
    // `gh` fails for a pending run or a lost connection too, and succeeds in reporting a failure.
    if (check.kind === 'ci') return verdict;
    if (index === culprit) return verdict === 'unknown' && couldNotStart ? null : 'failed';
    if (verdict !== 'unknown' || summaries.has(check)) return verdict;
    if (check.conditional || (culprit !== undefined && index > culprit)) return null;
    const succeeded = check.decides && (call.status === 'ok' || index < reached);
    if (succeeded)
      return check.kind === 'test' && (call.output === null || DOUBTFUL.test(output)) ? 'unknown' : 'passed';
    return couldNotStart ? null : 'unknown';
  }

  return actions.flatMap((action, index) => {
    const verdict = isCheck(action) && verdictAt(action, index);
    if (!verdict) return [];
    const own = summaries.get(action) ?? [];
    return {
      step: call.step,
      kind: action.kind,
      verdict,
      suite: oneLine(action.suite, TEXT_LENGTH),
      folder: action.folder,
      only: action.only && oneLine(action.only, TEXT_LENGTH),
      counts: totalOf(own),
      command: oneLine(action.text, TEXT_LENGTH),
      runner: own[0]?.runner ?? null,
      isScript: !!action.isScript,
    };
  });
}

/** A run's result in a few words. */
export function describeResult({ counts, verdict }: CheckRun): string {
  if (!counts) return { passed: 'Passed', failed: 'Failed', unknown: 'Result not understood' }[verdict];
  return describeTests(counts) + (verdict === 'failed' && !counts.failed ? ', but the run failed' : '');
}

/** Tasks, trouble and the overview all ask about the same calls. */
const known = new WeakMap<SessionEvent, CheckRun[]>();

/** The checks that one shell call, or one of the user's own commands, ran. */
export function checkRunsOf(event: SessionEvent): CheckRun[] {
  if (!actionsIn(event).some((action) => isCheck(action) || mayRunTests(action))) return [];
  let runs = known.get(event);
  if (!runs) {
    const call = shellCallOf(event);
    runs = call ? runsOf(call) : [];
    known.set(event, runs);
  }
  return runs;
}
