import type { CheckAction, ShellAction } from '../session/actions.ts';
import type { SessionEvent } from '../session/types.ts';
import { plainText } from '../text/text.ts';

/** A command line that ran, whether the assistant or the user gave it. */
export interface ShellCall {
  step: string;
  command: string;
  actions: ShellAction[];
  /** Without colours. Null if it was not recorded, or was left out. */
  output: string | null;
  status: 'ok' | 'failed' | 'unknown';
  /** A signal, a time limit or the user ended it. */
  wasStopped: boolean;
}

/** How clients report a call that they cancelled or refused. */
const NOT_STARTED =
  /^\s*(?:<tool_use_error>|Cancell?ed\b|Sibling tool call errored|Permission (?:to|for) |(?:Error: )?PreToolUse|(?:exec_command|execution) (?:failed|error)|.{0,80}requires? approval)/;
const STILL_RUNNING =
  /^(?:Command (?:is )?running in (?:the )?background|Command .{0,80}moved to the background|Process running with session)/;
const CUT_SHORT = /^(?:Command timed out|command timed out|Command aborted|\[Request interrupted)/m;
/** The statuses of `timeout`, and of a program that a signal ended. */
const SIGNALLED = [124, 130, 137, 143, 144];

export type Check = ShellAction & CheckAction;

export const isCheck = (action: ShellAction): action is Check => 'suite' in action;

export const mayRunTests = ({ kind }: ShellAction): boolean => ['test', 'lint', 'build', 'unknown'].includes(kind);

export const actionsIn = (event: SessionEvent): ShellAction[] =>
  ('actions' in event && event.kind === 'shell' && event.actions) || [];

/** Null for any other event, and for a call that was cancelled or refused. */
export function shellCallOf(event: SessionEvent): ShellCall | null {
  if ((event.type !== 'tool' && event.type !== 'command') || event.kind !== 'shell') return null;
  const output = event.output === null ? null : plainText(event.output);
  const { step } = event;
  const actions = actionsIn(event);
  if (event.type === 'command')
    return { step, actions, output, command: event.text, status: 'unknown', wasStopped: false };
  const { outcome, exitCode, command } = event;
  if (outcome === 'rejected' || (outcome === 'failed' && NOT_STARTED.test(output ?? ''))) return null;
  const wasStopped = outcome !== 'ok' && (SIGNALLED.includes(exitCode ?? 0) || CUT_SHORT.test(output ?? ''));
  // With neither output nor exit code, a failure cannot be told from a call that was cancelled.
  const isOpen = exitCode === null && (outcome === 'ok' ? STILL_RUNNING.test(output ?? '') : output === null);
  return { step, actions, output, command, status: wasStopped || isOpen ? 'unknown' : outcome, wasStopped };
}

/** Commands often open by changing to the project's folder, which says nothing. */
export const withoutOpeningCd = (command: string): string =>
  command.replace(/^\s*cd (?:"[^"]*"|'[^']*'|\S+) *(?:&&|;)\s*(?=\S)/, '');
