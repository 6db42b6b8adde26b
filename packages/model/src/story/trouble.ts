import { type CheckRun, checkRunsOf, describeResult } from '../checks/check-runs.ts';
import { actionsIn, shellCallOf } from '../checks/shell-call.ts';
import { mayRepeat, repeats } from '../checks/suites.ts';
import type { CheckKind } from '../session/actions.ts';
import { compareSteps, depthOf, isMarker, isStop, liveEvents, wentWrong } from '../session/events.ts';
import type { SessionEvent } from '../session/types.ts';
import { plural } from '../text/format.ts';
import { baseName } from '../text/paths.ts';
import { oneLine } from '../text/text.ts';
import { commandLine, errorLine, summariseCall } from './call-summary.ts';
import { commitOf, failedToCommit } from './commits.ts';
import { mends } from './mended.ts';

/** Somewhere the session did not go smoothly. `steps` are the failures, in order. */
export type Trouble = { steps: string[] } & (
  | {
      kind: 'struggle';
      check: Exclude<CheckKind, 'ci'> | 'check' | 'commit';
      command: string;
      detail: string;
      fixedAt: string | null;
      edits: number;
      spansGap: boolean;
    }
  | { kind: 'stopped'; rejected: string | null; nextWords: { step: string; text: string } | null }
  | { kind: 'editsMissed'; path: string }
  | { kind: 'apiError'; text: string }
  | { kind: 'unfinished' }
);

const TEXT_LENGTH = 200;
/** The shell's exit status for a program that it could not find. */
const NO_SUCH_PROGRAM = 127;
const FAILURES_WORTH_LISTING = 3;

type Struggle = Trouble & { kind: 'struggle' };

/** A failed check or, with no run, a failed commit. */
type Failure = Pick<Struggle, 'check' | 'command' | 'detail'> & { step: string; run: CheckRun | null };

interface Open {
  failures: [Failure, ...Failure[]];
  edits: number;
  spansGap: boolean;
  /** The suite ran again since its last failure, with a result that was not understood. */
  isUnclear: boolean;
}

/** CI is left out, since looking at one failed run three times is not three failures. */
function failuresAt(event: SessionEvent): Failure[] {
  const { step } = event;
  const reason = (): string => errorLine(shellCallOf(event)?.output ?? null);
  const failures = checkRunsOf(event).flatMap((run): Failure[] => {
    if (run.verdict !== 'failed' || run.kind === 'ci') return [];
    // A script for everything can fail in another of its parts.
    const check = run.isGate && !run.counts?.failed ? 'check' : run.kind;
    return [{ step, run, check, command: run.command, detail: run.counts ? describeResult(run) : reason() }];
  });
  if (!failedToCommit(event)) return failures;
  const command = commandLine(shellCallOf(event)?.command ?? '');
  return [...failures, { step, run: null, check: 'commit', command, detail: reason() }];
}

function struggleOf({ failures, edits, spansGap, isUnclear }: Open, fixedAt: string | null): Struggle[] {
  if (fixedAt ? !edits && !spansGap && failures.length < FAILURES_WORTH_LISTING : isUnclear) return [];
  // What stood in the way: at first where it was overcome, and at last where it was not.
  const { check, command, detail } = fixedAt ? failures[0] : (failures.at(-1) ?? failures[0]);
  const steps = [...new Set(failures.map(({ step }) => step))];
  return [{ kind: 'struggle', steps, check, command, detail, fixedAt, edits, spansGap }];
}

/** Failures of one suite, up to its next success. A sub-agent's edits and runs can be the fix. */
function struggles(events: SessionEvent[]): Trouble[] {
  const found: Trouble[] = [];
  const open = new Set<Open>();
  const close = (struggle: Open, fixedAt: string | null): void => {
    open.delete(struggle);
    found.push(...struggleOf(struggle, fixedAt));
  };
  const add = (failure: Failure): void => {
    const { run } = failure;
    // A failure of one file belongs with that of its whole suite, whichever came first.
    const same = [...open].find(({ failures: [{ run: first }] }) =>
      run && first ? run.kind === first.kind && (repeats(run, first) || repeats(first, run)) : run === first,
    );
    if (!same) open.add({ failures: [failure], edits: 0, spansGap: false, isUnclear: false });
    else {
      same.failures.push(failure);
      same.isUnclear = false;
    }
  };
  for (const event of liveEvents(events)) {
    for (const struggle of open) {
      if (event.type === 'tool' && event.kind === 'edit' && !wentWrong(event)) struggle.edits++;
      // Steps that were left out may hold the fix, or the run that passed.
      if (isMarker(event)) struggle.spansGap = true;
      const { run, check } = struggle.failures[0];
      if (run && mends(event, run)) struggle.isUnclear = true;
      if (check === 'commit' && commitOf(event)) close(struggle, event.step);
    }
    const failures = depthOf(event.step) ? [] : failuresAt(event);
    for (const run of [...checkRunsOf(event), null]) {
      const failure = failures.find((each) => each.run === run);
      if (failure) add(failure);
      if (!run || run.verdict === 'failed') continue;
      for (const struggle of open) {
        if (struggle.failures.every((each) => each.run && mayRepeat(run, each.run))) struggle.isUnclear = true;
        if (!struggle.failures.every((each) => each.run && repeats(run, each.run))) continue;
        if (run.verdict === 'passed') close(struggle, event.step);
        else struggle.isUnclear = true;
      }
    }
  }
  for (const struggle of open) close(struggle, null);
  return found;
}

/** Where trouble could be, for all we know: an unknown program failed, or a suite's last result is unclear. */
export function stepsNotUnderstood(live: SessionEvent[], latest: CheckRun[]): string[] {
  // CI that was still running was understood well enough.
  const isUnclear = ({ verdict, kind, isOpen }: CheckRun): boolean =>
    verdict === 'unknown' && !(kind === 'ci' && isOpen);
  const unclear = new Set(latest.filter(isUnclear).map(({ step }) => step));
  const failedUnknown = (event: SessionEvent): boolean =>
    event.type === 'tool' &&
    event.outcome === 'failed' &&
    !('exitCode' in event && event.exitCode === NO_SUCH_PROGRAM) &&
    actionsIn(event).some(({ kind }) => kind === 'unknown') &&
    !checkRunsOf(event).length &&
    shellCallOf(event) !== null;
  return live.filter((event) => unclear.has(event.step) || failedUnknown(event)).map(({ step }) => step);
}

/** Runs of adjacent events that pass a test, each with the position after it. */
function adjacent(
  events: SessionEvent[],
  test: (event: SessionEvent) => boolean,
): { run: SessionEvent[]; end: number }[] {
  const runs: { run: SessionEvent[]; end: number }[] = [];
  events.forEach((event, index) => {
    if (!test(event)) return;
    const last = runs.at(-1);
    if (last?.end === index) {
      last.run.push(event);
      last.end++;
    } else runs.push({ run: [event], end: index + 1 });
  });
  return runs;
}

function stops(events: SessionEvent[]): Trouble[] {
  return adjacent(events, isStop).map(({ run, end }) => {
    const call = run.find((event) => event.type === 'tool');
    const { verb = '', target = '', isPath } = call ? summariseCall(call) : {};
    // Feedback can be typed into the refusal itself. Otherwise it is the next prompt, if nothing was done before it.
    const feedback = /(?:the user said|reason for the rejection):\s*([\s\S]+)/.exec(call?.output ?? '')?.[1];
    const next = events
      .slice(end, end + 10)
      .find((event) => event.type === 'prompt' || event.type === 'tool' || isMarker(event));
    const words = feedback && call ? { step: call.step, text: feedback } : next?.type === 'prompt' ? next : null;
    return {
      kind: 'stopped',
      steps: run.map((event) => event.step),
      rejected: call ? `${verb} ${isPath ? baseName(target) : target}`.trim() : null,
      nextWords: words && { step: words.step, text: oneLine(words.text, TEXT_LENGTH) },
    };
  });
}

/** A missed edit that was then made is routine, so only the misses after a file's last change count. */
function missedEdits(events: SessionEvent[]): Trouble[] {
  const byPath = new Map<string, string[]>();
  for (const event of liveEvents(events)) {
    if (event.type !== 'tool' || !('edits' in event)) continue;
    for (const { path } of event.edits ?? []) {
      if (!wentWrong(event)) byPath.delete(path);
      else if (event.outcome === 'failed' && event.kind === 'edit' && !depthOf(event.step))
        byPath.set(path, [...(byPath.get(path) ?? []), event.step]);
    }
  }
  return [...byPath].flatMap(([path, steps]) => (steps.length > 1 ? [{ kind: 'editsMissed', steps, path }] : []));
}

function apiErrors(events: SessionEvent[]): Trouble[] {
  return adjacent(events, (event) => event.type === 'notice' && event.kind === 'apiError').map(({ run }) => {
    const last = run.at(-1);
    return {
      kind: 'apiError',
      steps: run.map((event) => event.step),
      text: oneLine(last && 'text' in last ? last.text : '', TEXT_LENGTH),
    };
  });
}

/** A record that ends on a call with no result was cut off, or copied, in the middle of the work. */
function unfinished(events: SessionEvent[]): Trouble[] {
  const last = events.at(-1);
  return last?.type === 'tool' && last.outcome === 'unknown' ? [{ kind: 'unfinished', steps: [last.step] }] : [];
}

export const isUnresolved = (trouble: Trouble): boolean => trouble.kind === 'struggle' && trouble.fixedAt === null;

/** The trouble on the main thread: unresolved first, then in order. Other failures are not worth a reviewer's time. */
export function troubleOf(events: SessionEvent[]): Trouble[] {
  return [struggles, stops, missedEdits, apiErrors, unfinished]
    .flatMap((find) => find(events))
    .sort(
      (a, b) => Number(isUnresolved(b)) - Number(isUnresolved(a)) || compareSteps(a.steps[0] ?? '', b.steps[0] ?? ''),
    );
}

const CHECK_NAMES = { test: 'Tests', lint: 'Lint', build: 'The build', check: 'A check', commit: 'The commit' };

/** A trouble in a few words. */
export function describeTrouble(trouble: Trouble): string {
  const count = trouble.steps.length;
  const times = count > 1 ? ` ${count} times` : '';
  switch (trouble.kind) {
    case 'struggle': {
      const ending = trouble.fixedAt
        ? `then passed${trouble.edits && !trouble.spansGap ? ` after ${plural(trouble.edits, 'edit')}` : ''}`
        : trouble.spansGap
          ? 'and later steps were left out'
          : 'and never passed again';
      return `${CHECK_NAMES[trouble.check]} failed${times}, ${ending}`;
    }
    case 'stopped':
      return trouble.rejected ? 'The user stopped a call' : 'The user interrupted';
    case 'editsMissed':
      return `${count} edits of ${baseName(trouble.path)} did not apply`;
    case 'apiError':
      return `The API failed${times}`;
    case 'unfinished':
      return 'The record ends in the middle of the work';
  }
}
