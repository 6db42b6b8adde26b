import { isUnsandboxed, type Program, scriptOf } from '@vibe-replay/discovery/shell';
import {
  appliedEdits,
  checkRunsOf,
  grouped,
  isToolCall,
  liveEvents,
  parentStep,
  type Session,
  type SessionEvent,
  type ShellCall,
  shellCallOf,
  type ToolCall,
} from '@vibe-replay/model';
import { type ErrorLine, errorsIn } from './errors.ts';
import { blamedIn, type Fix, fixOf, goalOf, type Run, suspectsIn } from './fixes.ts';

/** A call that failed because of how the project is set up or run, and not because of its code: one for each error. */
export interface Failure {
  event: ToolCall;
  key: string;
  text: string;
  /** The program or tool. Null where it is too long to quote. */
  command: string | null;
  fix: Fix | null;
  /** The call's status says so. Behind `| tail` only its output does. */
  isSure: boolean;
}

/** How many shell calls after a failure may hold its fix. */
const MOST_LATER = 25;
/** Commands are kept whole or not at all, as they may have to be masked again for other readers. */
const isQuotable = (command: string): boolean => command.length <= 300 && !command.includes('\n');

const withoutRedirect = (command: string): string => command.replace(/ 2>&1$/, '');

/** One that is too long is named by its program: `git commit …`. */
function quoteOf(command: string, suspects: Program[]): string | null {
  if (isQuotable(command)) return withoutRedirect(command);
  const [only] = suspects;
  if (!only || suspects.length > 1) return null;
  return [only.name, /^[a-z]+$/.exec(goalOf(only) ?? '')?.[0], '…'].filter(Boolean).join(' ');
}

/** An option is refused in many wordings. An error that may be the code's is known by what mended it. */
function keyOf({ key, cause, word, text }: ErrorLine, { name }: Program, fix: Fix | null): string {
  if (cause === 'other') return `${key} ${fix?.change}`;
  return word && !text.startsWith('no matches') ? `${name} ${word}` : key;
}

const hasFailedCheck = (event: SessionEvent): boolean => checkRunsOf(event).some(({ verdict }) => verdict === 'failed');

/** The errors of a call that failed, or whose status is hidden by its line or was not recorded. */
function errorsOf(event: SessionEvent, call: ShellCall, isBlamed: (error: ErrorLine) => boolean): ErrorLine[] {
  const { output, status, actions, wasStopped } = call;
  if (!output || wasStopped) return [];
  if (status === 'failed') return errorsIn(output);
  if (status === 'ok' && actions.every(({ decides }) => decides)) return [];
  // Stored text can quote any error, and a check that passed was not stopped by one.
  const isDoubtful =
    actions.some(({ kind }) => kind === 'print') || checkRunsOf(event).some(({ verdict }) => verdict === 'passed');
  return errorsIn(output).filter((error) => (isDoubtful ? isBlamed(error) : error.cause !== 'other'));
}

function failuresInThread(events: SessionEvent[], project: string | null, edits: Map<SessionEvent, number>): Failure[] {
  const calls = events.filter(isToolCall).flatMap((event) => {
    const call = shellCallOf(event);
    if (!call || event.kind !== 'shell') return [];
    let parsed: Run['script'] | undefined;
    const script = (): Run['script'] => (parsed ??= scriptOf(event, project));
    const isBlamed = (error: ErrorLine): boolean => error.isComplaint && blamedIn(script(), error).length > 0;
    return { event, call, script, isBlamed, errors: errorsOf(event, call, isBlamed) };
  });
  const runOf = ({ event, call, script }: (typeof calls)[number], since: SessionEvent): Run => ({
    step: event.step,
    command: call.command,
    script: script(),
    followsEdit: edits.get(event) !== edits.get(since),
    isUnsandboxed: isUnsandboxed(event),
  });

  return calls.flatMap((each, index) =>
    each.errors.flatMap((error): Failure | [] => {
      const { event, call, isBlamed } = each;
      const run = runOf(each, event);
      const suspects = suspectsIn(run.script, error);
      const [first] = suspects;
      if (!first || !run.script.complete) return [];
      const later = calls
        .slice(index + 1, index + 1 + MOST_LATER)
        .filter((next) => next.call.status === 'ok' && !next.errors.length && !hasFailedCheck(next.event))
        // An error that may be the code's is explained by the next edit.
        .filter((next) => error.cause !== 'other' || edits.get(next.event) === edits.get(event))
        .map((next) => runOf(next, event));
      const fix = fixOf(run, error, later);
      // Tests that ran and failed can print anything. Only a way of running them that then worked blames the set-up.
      const isOrdinary = error.cause === 'other' || checkRunsOf(event).some(({ counts }) => counts?.passed);
      if (isOrdinary && !fix) return [];
      return {
        event,
        key: keyOf(error, first, fix),
        text: error.text,
        command: quoteOf(fix?.failed ?? (suspects.length === 1 ? first.text : call.command), suspects),
        fix: fix && isQuotable(fix.text) ? { ...fix, text: withoutRedirect(fix.text) } : null,
        isSure: call.status === 'failed' || !!fix || hasFailedCheck(event) || isBlamed(error),
      };
    }),
  );
}

/** The project's instructions may name a skill or an agent that is not installed. */
const NOT_INSTALLED = /^(?:Unknown (?:skill|slash command): \S+|Agent type '[^']+' not found)/;

/** Beside that, only a server's want of an account or a service counts. The client's own tools teach nothing else. */
function failuresOfTool(event: ToolCall): Failure[] {
  if (event.outcome !== 'failed' || !event.output) return [];
  const missing = NOT_INSTALLED.exec(event.output)?.[0];
  const errors = event.kind === 'mcp' ? errorsIn(event.output).filter(({ cause }) => cause === 'setup') : [];
  return (missing ? [{ key: missing, text: missing }] : errors).map(({ key, text }) => ({
    event,
    key,
    text,
    command: event.name,
    fix: null,
    isSure: true,
  }));
}

export function failuresOf({ events, project }: Session): Failure[] {
  const live = liveEvents(events);
  // How many edits had been made by the end of each event, whichever agent made them.
  const edits = new Map<SessionEvent, number>();
  let count = 0;
  for (const event of live) {
    if (appliedEdits(event).length) count++;
    edits.set(event, count);
  }
  const threads = [...grouped(live, ({ step }) => parentStep(step)).values()];
  return [
    ...threads.flatMap((thread) => failuresInThread(thread, project, edits)),
    ...live.filter(isToolCall).flatMap(failuresOfTool),
  ];
}
