import { mainStep } from '../session/events.ts';
import { lastUpTo } from '../session/grouped.ts';
import type { SessionEvent } from '../session/types.ts';

/** What the user asked for in this event. A slash command with arguments is a request too. */
export function requestOf(event: SessionEvent): string | null {
  if (event.type === 'prompt') return event.text.trim() || null;
  if (event.type !== 'command' || event.kind !== 'slash' || event.output !== null) return null;
  return /^\S+\s+\S/.test(event.text) ? event.text : null;
}

export function opensTurn(event: SessionEvent, next: SessionEvent | undefined): boolean {
  if (event.type === 'notice') return !!event.span?.turns;
  if (event.type === 'prompt') return !event.midTurn;
  // A command opens a turn only if the assistant answered it.
  return event.type === 'command' && ['reply', 'thinking', 'tool'].includes(next?.type ?? '');
}

/** A turn is a prompt and what follows it. Whatever precedes the first prompt belongs to the first turn. */
export function turnsOf(events: SessionEvent[]): SessionEvent[][] {
  const starts = events.flatMap((event, index) => (opensTurn(event, events[index + 1]) ? [index] : []));
  starts[0] = 0;
  return events.length ? starts.map((start, index) => events.slice(start, starts[index + 1])) : [];
}

/** Steps of the main thread, with both ends included. */
export interface Stretch {
  step: string;
  lastStep: string;
}

/**
 * The stretches that answer a hook or an automation, and not the user. One starts where such a message wakes the
 * assistant, and lasts until someone else does. A message in the middle of the work starts none.
 */
export function housekeepingOf(events: SessionEvent[]): Stretch[] {
  const stretches: Stretch[] = [];
  let open: Stretch | null = null;
  let isIdle = false;
  // Where only an automation speaks, its work is the session.
  let hasUser = false;
  for (const [index, event] of events.entries()) {
    const isUser = event.type === 'prompt' || opensTurn(event, events[index + 1]);
    const waking = isIdle && event.type === 'notice' && event.kind === 'automated' ? event : null;
    hasUser ||= isUser;
    if (isUser || (waking && !waking.unprompted)) open = null;
    else if (open) open.lastStep = event.step;
    else if (waking && hasUser) {
      open = { step: event.step, lastStep: event.step };
      stretches.push(open);
    }
    if (isUser || event.type === 'tool' || waking) isIdle = false;
    else if (event.type === 'reply' || (event.type === 'notice' && event.kind === 'interrupt')) isIdle = true;
  }
  return stretches;
}

/** The position of the last item that starts at or before a step, or -1. The items are in order. */
export function positionAt<Item>(items: Item[], step: string, startOf: (item: Item) => string): number {
  return lastUpTo(items, mainStep(step), (item) => Number(startOf(item)));
}

export function isHousekeeping(stretches: Stretch[], step: string): boolean {
  const stretch = stretches[positionAt(stretches, step, (each) => each.step)];
  return !!stretch && mainStep(step) <= Number(stretch.lastStep);
}

/** The conversation with the user. */
export const withoutHousekeeping = (events: SessionEvent[], stretches: Stretch[]): SessionEvent[] =>
  stretches.length ? events.filter(({ step }) => !isHousekeeping(stretches, step)) : events;
