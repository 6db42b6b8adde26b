import { isToolCall, wentWrong } from './events.ts';
import { oneLine } from './text.ts';
import type { SessionEvent } from './types.ts';

export interface Chapter {
  title: string;
  step: string;
  lastStep: string;
  calls: number;
  failures: number;
}

const TITLE_LENGTH = 120;

function opensTurn(event: SessionEvent, next: SessionEvent | undefined): boolean {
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

export function chaptersOf(events: SessionEvent[]): Chapter[] {
  return turnsOf(events).map((turn) => {
    const opening = turn.find((event, index) => opensTurn(event, turn[index + 1]));
    const calls = turn.filter(isToolCall);
    return {
      title: (opening && 'text' in opening && oneLine(opening.text, TITLE_LENGTH)) || 'Untitled',
      step: turn[0]?.step ?? '',
      lastStep: turn.at(-1)?.step ?? '',
      calls: calls.length,
      failures: calls.filter(wentWrong).length,
    };
  });
}
