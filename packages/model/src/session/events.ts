import type { Command, FileEdit, Notice, Prompt, SessionEvent, ToolCall } from './types.ts';

export const childrenOf = (event: SessionEvent): SessionEvent[] => ('events' in event ? event.events : []);

/** Every event in reading order, nested ones included, except inside those that `enter` refuses. */
export function flatten(events: SessionEvent[], enter: (event: SessionEvent) => boolean = () => true): SessionEvent[] {
  const all: SessionEvent[] = [];
  const visit = (event: SessionEvent): void => {
    all.push(event);
    if ('events' in event && enter(event)) event.events.forEach(visit);
  };
  events.forEach(visit);
  return all;
}

/** What really happened: the main thread and its sub-agents, without abandoned branches. */
export const liveEvents = (events: SessionEvent[]): SessionEvent[] =>
  flatten(events, (event) => event.type !== 'abandoned');

export const isToolCall = (event: SessionEvent): event is ToolCall => event.type === 'tool';

export const NOTICE_LABELS: Record<Notice['kind'], string> = {
  interrupt: 'Interrupted',
  apiError: 'API error',
  gap: 'Gap',
  info: 'Note',
  automated: 'Automated',
  leftOut: 'Left out',
};

/** Who wrote a prompt or ran a command. Never "You", since a replay is read by other people. */
export const speakerOf = (event: Command | Prompt): string =>
  event.type === 'prompt' && event.delegated ? 'Another agent' : 'User';

/** Whether this stands for steps that were left out on purpose. */
export const isMarker = (event: SessionEvent): event is Notice & { kind: 'leftOut' } =>
  event.type === 'notice' && event.kind === 'leftOut';

export const markerId = (step: string): string => `left-out-${step}`;

/** A client's own rules refuse calls too, and its words for that do not open with the user. */
const isUsersRefusal = ({ outcome, output }: ToolCall): boolean =>
  outcome === 'rejected' && (!output || /\buser\b/i.test(output.slice(0, 120)));

/** Whether the user refused a call or interrupted the turn. */
export const isStop = (event: SessionEvent | undefined): boolean =>
  event?.type === 'tool' ? isUsersRefusal(event) : event?.type === 'notice' && event.kind === 'interrupt';

export const wentWrong = (call: ToolCall): boolean => call.outcome === 'failed' || call.outcome === 'rejected';

/** An event's edits, whether a tool or a shell command made them, and whether or not they were applied. */
export const editsIn = (event: SessionEvent): FileEdit[] => ('edits' in event && event.edits) || [];

/** The edits that took effect. A command's are only those, since it can write a file and then fail. */
export const appliedEdits = (event: SessionEvent): FileEdit[] =>
  event.type === 'tool' && event.kind === 'edit' && wentWrong(event) ? [] : editsIn(event);

export const depthOf = (step: string): number => (step.includes('.') ? step.split('.').length - 1 : 0);

export function parentStep(step: string): string | null {
  const dot = step.lastIndexOf('.');
  return dot < 0 ? null : step.slice(0, dot);
}

/** The main-thread step that is, or holds, this one. */
export const mainStep = (step: string): number => Number.parseInt(step, 10);

/** Reading order: 9, 10, 10.1, 10.2, 11. */
export function compareSteps(a: string, b: string): number {
  if (!a.includes('.') && !b.includes('.')) return Number(a) - Number(b);
  const [first, second] = [a.split('.'), b.split('.')];
  const index = first.findIndex((part, depth) => part !== second[depth]);
  return index < 0 ? first.length - second.length : Number(first[index]) - Number(second[index] ?? 0);
}
