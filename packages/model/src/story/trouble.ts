import { compareSteps, flatten, isMarker, wentWrong } from '../session/events.ts';
import type { SessionEvent } from '../session/types.ts';
import { plural } from '../text/format.ts';
import { baseName } from '../text/paths.ts';
import { oneLine } from '../text/text.ts';
import { commandLine, errorLine, summariseCall } from './call-summary.ts';
import { type CheckRun, checkRunOf } from './check-runs.ts';
import type { CheckKind } from './checks.ts';
import { describeTests } from './test-counts.ts';

/** Somewhere the session did not go smoothly. `steps` are the failures, in order. */
export type Trouble = { steps: string[] } & (
  | {
      kind: 'struggle';
      check: CheckKind;
      command: string;
      detail: string;
      fixedAt: string | null;
      edits: number;
      spansGap: boolean;
    }
  | { kind: 'stopped'; rejected: string | null; nextWords: { step: string; text: string } | null }
  | { kind: 'editsMissed'; path: string }
  | { kind: 'apiError'; text: string }
);

const TEXT_LENGTH = 200;
const FAILURES_WORTH_LISTING = 3;

/** A sub-agent's edits are part of the fix too. */
const editsIn = (event: SessionEvent): number =>
  event.type === 'tool'
    ? flatten([event]).filter((each) => each.type === 'tool' && each.kind === 'edit' && !wentWrong(each)).length
    : 0;

/** Failures of one kind of check, up to its next success. */
function struggles(events: SessionEvent[]): Trouble[] {
  const found: Trouble[] = [];
  const open = new Map<CheckKind, { runs: CheckRun[]; edits: number; spansGap?: boolean }>();
  const close = (check: CheckKind, fixedAt: string | null): void => {
    const { runs = [], edits = 0, spansGap = false } = open.get(check) ?? {};
    open.delete(check);
    const [first] = runs;
    if (!first || (fixedAt && !edits && !spansGap && runs.length < FAILURES_WORTH_LISTING)) return;
    // What stood in the way: at first where it was overcome, and at last where it was not.
    const { call, tests } = fixedAt ? first : (runs.at(-1) ?? first);
    const detail = tests?.failed ? describeTests(tests) : errorLine(call.output);
    found.push({
      kind: 'struggle',
      steps: runs.map((run) => run.call.step),
      check,
      command: commandLine(call.command),
      detail,
      fixedAt,
      edits,
      spansGap,
    });
  };
  for (const event of events) {
    if (open.size) for (const struggle of open.values()) struggle.edits += editsIn(event);
    // Steps that were left out may hold the fix, or the run that passed.
    if (isMarker(event)) for (const struggle of open.values()) struggle.spansGap = true;
    const run = checkRunOf(event);
    if (!run) continue;
    // Some runners print no counts. The very command that failed, now succeeding, ends the struggle too.
    const repeated =
      run.call.outcome === 'ok' &&
      !run.failed &&
      open.get('test')?.runs.some(({ call }) => call.outcome === 'failed' && call.command === run.call.command);
    for (const check of repeated ? [...run.succeeded, 'test' as const] : run.succeeded) close(check, event.step);
    if (run.failed && !open.get(run.failed)?.runs.push(run)) open.set(run.failed, { runs: [run], edits: 0 });
  }
  for (const check of [...open.keys()]) close(check, null);
  return found;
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

const isStop = (event: SessionEvent): boolean =>
  event.type === 'tool' ? event.outcome === 'rejected' : event.type === 'notice' && event.kind === 'interrupt';

function stops(events: SessionEvent[]): Trouble[] {
  return adjacent(events, isStop).map(({ run, end }) => {
    const call = run.find((event) => event.type === 'tool');
    const { verb = '', target = '', isPath } = call ? summariseCall(call) : {};
    // Feedback can be typed into the refusal itself. Otherwise it is the next prompt, if nothing was done before it.
    const feedback = /the user said:\s*([\s\S]+)/.exec(call?.output ?? '')?.[1];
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

function missedEdits(events: SessionEvent[]): Trouble[] {
  const byPath = new Map<string, string[]>();
  for (const event of events) {
    if (event.type !== 'tool' || event.kind !== 'edit' || event.outcome !== 'failed') continue;
    for (const { path } of event.edits) if (!byPath.get(path)?.push(event.step)) byPath.set(path, [event.step]);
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

export const isUnresolved = (trouble: Trouble): boolean => trouble.kind === 'struggle' && trouble.fixedAt === null;

/** The trouble on the main thread: unresolved first, then in order. Other failures are not worth a reviewer's time. */
export function troubleOf(events: SessionEvent[]): Trouble[] {
  return [struggles, stops, missedEdits, apiErrors]
    .flatMap((find) => find(events))
    .sort(
      (a, b) => Number(isUnresolved(b)) - Number(isUnresolved(a)) || compareSteps(a.steps[0] ?? '', b.steps[0] ?? ''),
    );
}

const CHECK_NAMES = { test: 'Tests', lint: 'Lint', build: 'The build', commit: 'The commit' };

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
  }
}
