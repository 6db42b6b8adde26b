import { scriptOf } from '@vibe-replay/discovery/shell';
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
import { type ErrorLine, errorIn } from './errors.ts';
import { type Fix, fixOf, type Run, suspectsIn } from './fixes.ts';

/** A call that failed because of how the project is set up or run, and not because of its code. */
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

const hasFailedCheck = (event: SessionEvent): boolean => checkRunsOf(event).some(({ verdict }) => verdict === 'failed');

const prints = ({ actions }: ShellCall): boolean => actions.some(({ kind }) => kind === 'print');

/** The error of a call that failed, or whose line hides the status of a program that did. */
function errorOf(event: SessionEvent, call: ShellCall): ErrorLine | null {
  if (!call.output || call.wasStopped) return null;
  if (call.status === 'failed') return errorIn(call.output);
  // Stored text can quote any error, and a check that passed was not stopped by one.
  const mayHide = call.actions.some(({ decides }) => !decides) && !prints(call);
  const error = mayHide && !checkRunsOf(event).some(({ verdict }) => verdict === 'passed') && errorIn(call.output);
  return error && error.cause !== 'other' ? error : null;
}

function failuresInThread(events: SessionEvent[], project: string | null, edits: Map<SessionEvent, number>): Failure[] {
  const calls = events.filter(isToolCall).flatMap((event) => {
    const call = shellCallOf(event);
    return call && event.kind === 'shell' ? { event, call, error: errorOf(event, call) } : [];
  });
  const parsed = new Map<SessionEvent, Run['script']>();
  const runOf = ({ event, call }: (typeof calls)[number], since: SessionEvent): Run => {
    const script = parsed.get(event) ?? scriptOf(event, project);
    parsed.set(event, script);
    return { step: event.step, command: call.command, script, followsEdit: edits.get(event) !== edits.get(since) };
  };

  return calls.flatMap((each, index): Failure | [] => {
    const { event, call, error } = each;
    if (!error) return [];
    const run = runOf(each, event);
    const suspects = suspectsIn(run.script, error);
    if (!suspects.length || !run.script.complete) return [];
    const later = calls
      .slice(index + 1, index + 1 + MOST_LATER)
      .filter((next) => next.call.status === 'ok' && !next.error && !hasFailedCheck(next.event))
      // An error that may be the code's is explained by the next edit.
      .filter((next) => error.cause !== 'other' || edits.get(next.event) === edits.get(event))
      .map((next) => runOf(next, event));
    const fix = fixOf(run, error, later);
    // Tests that ran and failed can print anything. Only a way of running them that then worked blames the set-up.
    const isOrdinary = error.cause === 'other' || checkRunsOf(event).some(({ counts }) => counts?.passed);
    if (isOrdinary && !fix) return [];
    const command = fix?.failed ?? (suspects.length === 1 ? suspects[0]?.text : undefined) ?? call.command;
    return {
      event,
      key: error.key,
      text: error.text,
      command: isQuotable(command) ? command : null,
      fix: fix && isQuotable(fix.text) ? fix : null,
      isSure: call.status === 'failed' || !!fix || hasFailedCheck(event),
    };
  });
}

/** A server's tool that fails for want of an account or a service. The client's own tools teach nothing. */
function failureOfServer(event: ToolCall): Failure | [] {
  const error = event.kind === 'mcp' && event.outcome === 'failed' ? errorIn(event.output ?? '') : null;
  if (error?.cause !== 'setup' || event.output?.startsWith('<tool_use_error>')) return [];
  return { event, key: error.key, text: error.text, command: event.name, fix: null, isSure: true };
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
    ...live.filter(isToolCall).flatMap(failureOfServer),
  ];
}
