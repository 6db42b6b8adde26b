import type { CheckKind, ShellAction } from '../session/actions.ts';
import { grouped } from '../session/grouped.ts';
import type { SessionEvent } from '../session/types.ts';
import { oneLine } from '../text/text.ts';
import { stateOfCi, stateOfCiList } from './ci.ts';
import type { Verdict } from './marks.ts';
import { DOUBTFUL, NO_OUTPUT, printedVerdict } from './printed-verdict.ts';
import {
  actionsIn,
  type Check,
  isCheck,
  mayRunTests,
  type ShellCall,
  shellCallOf,
  withoutOpeningCd,
} from './shell-call.ts';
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
  /** A script such as `make verify`, which may well lint and build too. */
  isGate: boolean;
  /** It was still running, was stopped, or its output is not in the record, as when a filter took all of it. */
  isOpen: boolean;
}

export const HOOK = 'git hook';
const TEXT_LENGTH = 240;
/** The shell's own words for a program that it could not start. */
const NOT_FOUND =
  /command not found|: not found$|is not recognized as|\bcd:.*no such file|Missing script|_NO_SCRIPT|No projects matched|(?:Command|Script) "?\S*"? ?not found|unrecognized subcommand|No rule to make target|^\S*sh:.*no such file or directory/im;
const MISSING_PROGRAM =
  /([\w.-]{1,40}): (?:command )?not found$|command not found: ([\w.-]+)|'([\w.-]+)' is not recognized/gm;
/** A runner's words for a path or filter that matched nothing, a folder that holds no project, or a wrong option. */
const FOUND_NOTHING =
  /^(?:=+ )?(?:no tests ran|\d+ deselected) in |^(?:Error: )?No test(?:s| files) found|Could not find test file|: E902 |does not contain (?:main module|package)|cannot find main module|could not find `Cargo\.toml`|no POM in this directory|Could not read package\.json|_NO_IMPORTER_MANIFEST|^Invalid project directory|^(?:\S+: )?error: (?:unknown option|unexpected argument|unrecognized arguments)/m;
/** A look at CI for a log, or for other fields than how it stands. */
const ASKS_NO_RESULT = / --log| trace| --json(?![\s\S]*(?:stat(?:e|us)|conclusion|bucket))/;
const GATE = /(?:^| )(?:ci|check|verify|validate|all|qa|pre-?(?:commit|push))(?:\.\w+)?$/;

const runsHooks = ({ kind }: ShellAction): boolean => kind === 'commit' || kind === 'push';
const nameOf = (action: ShellAction): string => (isCheck(action) ? action.suite : 'name' in action ? action.name : '');

/** A line's actions, and the summaries that each test run among them printed. */
type Shared = [ShellAction[], Map<ShellAction, Summary[]>];

function shareOut(summaries: Summary[], actions: ShellAction[]): Shared {
  const tests = actions.filter(isCheck).filter(({ kind }) => kind === 'test');
  const [first] = tests;
  if (!first) return [actions, new Map()];
  if (tests.length === summaries.length)
    return [actions, new Map(tests.map((test, index) => [test, summaries.slice(index, index + 1)]))];
  const printedBy = ({ runner }: Summary): Check[] => tests.filter(({ suite }) => suite.split(' ')[0] === runner);
  if (summaries.every((summary) => printedBy(summary).length === 1))
    return [actions, grouped(summaries, (summary) => printedBy(summary)[0] ?? first)];
  const joined = (texts: (string | null)[]): string => [...new Set(texts)].join(', ');
  // One suite's pass says nothing of another that printed no summary.
  const isAnySilent = new Set(tests.map(({ suite }) => suite)).size > summaries.length;
  if (isAnySilent && !totalOf(summaries)?.failed) return [actions, new Map()];
  // Nothing tells which run printed which summary, so together they are one.
  const together: Check = {
    ...first,
    suite: joined(tests.map(({ suite }) => suite)),
    text: joined(tests.map(({ text }) => text)),
    only: tests.every(({ only }) => only) ? joined(tests.map(({ only }) => only)) : null,
    decides: tests.find(({ decides }) => decides)?.decides,
  };
  const rest = actions.flatMap((action) => (action === first ? together : action.kind === 'test' ? [] : action));
  return [rest, new Map([[together, summaries]])];
}

/** Tests that git ran in a commit or a push. Another part of the hook may have failed the call, so only counts tell. */
function hookOf(action: ShellAction): Check {
  const text = `git ${action.kind} (its hook)`;
  return { kind: 'test', suite: HOOK, text, folder: 'folder' in action ? action.folder : null, only: null };
}

function withSummaries({ actions: all, output, command }: ShellCall): Shared {
  const missing = NOT_FOUND.test(output ?? '') ? [...(output ?? '').matchAll(MISSING_PROGRAM)].flat() : [];
  const actions = all.map(
    (action): ShellAction =>
      isCheck(action) && missing.includes(action.suite.split(' ')[0] ?? '')
        ? { kind: 'other', decides: action.decides }
        : action,
  );
  const has = (kind: ShellAction['kind']): boolean => actions.some((action) => action.kind === kind);
  const tests = actions.filter(isCheck).filter(({ kind }) => kind === 'test');
  const host = actions.findLast(mayRunTests);
  const mayBeQuoted = has('ci') || (has('print') && !tests.length && !(host && GATE.test(nameOf(host))));
  const summaries = output && !mayBeQuoted ? summariesIn(output) : [];
  if (!summaries.length) return [actions, new Map()];
  const git = actions.find(runsHooks);
  if (git && !host) return shareOut(summaries, [hookOf(git), ...actions]);
  // A program that we do not know, or a build, ran tests too: the only one here, or a script for everything.
  const gate = actions.findLast((action) => action.kind !== 'test' && GATE.test(nameOf(action)));
  const extra = tests.length ? summaries.length > tests.length && gate : host;
  if (!extra || !('folder' in extra)) return shareOut(summaries, actions);
  const suite = nameOf(extra).replace(/^(mvn|gradle) build$/, '$1 test');
  const text = isCheck(extra) ? extra.text : tests.length ? suite : withoutOpeningCd(command);
  const found: Check = { ...extra, kind: 'test', suite, text, only: null, isScript: true };
  return shareOut(
    summaries,
    actions.flatMap((action) => (action !== extra ? action : isCheck(extra) ? [found, extra] : found)),
  );
}

function runsOf(call: ShellCall): CheckRun[] {
  const [actions, summaries] = withSummaries(call);
  const output = call.output ?? '';
  const printed = actions.map((action) =>
    isCheck(action) ? printedVerdict(action, totalOf(summaries.get(action) ?? []), call) : 'unknown',
  );
  // Of the programs whose failure would have ended the call, those before the last that surely printed a result passed.
  // An error's line is no proof, as several tools print the same.
  const heard = actions.findLastIndex((action, index) => summaries.has(action) || printed[index] === 'passed');
  const suspects = actions.flatMap(({ decides }, index) => (decides && index >= heard ? index : []));
  const unheard = suspects.filter((index) => index > heard);
  const blamed =
    suspects.find((index) => printed[index] === 'failed') ?? (unheard.length > 1 ? undefined : suspects.at(-1));
  const culprit = call.status === 'failed' ? blamed : undefined;
  const reached = culprit ?? heard;
  // A line that we cannot read is most often one that the shell refused.
  const isBroken = actions.some((action) => action.kind === 'unknown' && !action.name);
  const couldNotStart = isBroken || (output.length < 1000 && NOT_FOUND.test(output));
  const lastLook = actions.filter(isCheck).findLast(({ kind }) => kind === 'ci');
  const ci = lastLook
    ? (/ run list\b/.test(lastLook.text) ? stateOfCiList : stateOfCi)(output, lastLook.text)
    : 'unknown';

  function verdictAt(check: Check, index: number): Verdict | null {
    // `gh` fails for a pending run or a lost connection too, and succeeds in reporting a failure.
    // A piece of a log, or an answer that there are no checks, reports no result at all.
    if (check.kind === 'ci') {
      const isNoReport = ci === 'unknown' && (ASKS_NO_RESULT.test(check.text) || /no checks reported/.test(output));
      return check !== lastLook || isNoReport ? null : ci === 'running' ? 'unknown' : ci;
    }
    const verdict = printed[index] ?? 'unknown';
    if (!summaries.has(check) && actions.filter(isCheck).length === 1 && FOUND_NOTHING.test(output)) return null;
    if (index === culprit) return verdict === 'unknown' && couldNotStart ? null : 'failed';
    if (culprit !== undefined && index > culprit && (check.decides || verdict === 'unknown')) return null;
    if (summaries.has(check)) return verdict;
    const succeeded = check.decides && (call.status === 'ok' || index < reached);
    // The error's line is another program's, where this one is known to have succeeded.
    if (verdict === 'failed' && succeeded && index < actions.findLastIndex(mayRunTests)) return 'passed';
    if (verdict !== 'unknown') return verdict;
    if (check.conditional) return null;
    if (succeeded)
      return check.kind === 'test' && (call.output === null || DOUBTFUL.test(output)) ? 'unknown' : 'passed';
    return couldNotStart ? null : 'unknown';
  }

  const isOpen = NO_OUTPUT.test(output) || call.wasStopped || ci === 'running';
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
      command: oneLine(action.text.replace(/ 2>&1$/, ''), TEXT_LENGTH),
      runner: own[0]?.runner ?? null,
      isScript: !!action.isScript,
      isGate: action.kind === 'test' && GATE.test(action.suite),
      isOpen: isOpen && verdict === 'unknown',
    };
  });
}

/** A run's result in a few words. */
export function describeResult({ kind, counts, verdict, isOpen }: CheckRun): string {
  const open = kind === 'ci' ? 'Not seen to finish' : 'No result recorded';
  const unknown = isOpen ? open : 'Result not understood';
  if (!counts) return { passed: 'Passed', failed: 'Failed', unknown }[verdict];
  return describeTests(counts) + (verdict === 'failed' && !counts.failed ? ', but the run failed' : '');
}

/** Tasks, trouble and the overview all ask about the same calls. */
const known = new WeakMap<SessionEvent, CheckRun[]>();

/** The checks that one shell call, or one of the user's own commands, ran. */
export function checkRunsOf(event: SessionEvent): CheckRun[] {
  if (!actionsIn(event).some((action) => isCheck(action) || mayRunTests(action) || runsHooks(action))) return [];
  let runs = known.get(event);
  if (!runs) {
    const call = shellCallOf(event);
    runs = call ? runsOf(call) : [];
    known.set(event, runs);
  }
  return runs;
}
