import type { SessionEvent } from '../session/types.ts';
import type { Decision } from './decisions.ts';
import { readTurns, type Turn } from './read-turns.ts';
import { housekeepingOf, positionAt } from './turns.ts';
import { isBare } from './words.ts';

/** What the user had asked for at some point. */
export interface Request {
  /** The last prompt with words of its own, or else the proposal that was approved. */
  step: string;
  text: string;
  /** The latest short answer since that prompt. */
  decision: Decision | null;
}

/** Each holds from its step until the next. The request is null where it is not known, and in housekeeping. */
export type Requests = { from: string; request: Request | null }[];

/** "and ci" only adds to a request, and cannot be read without it. */
const isFragment = (text: string): boolean => /^(?:and|also|plus|or|but)\s+\S+(?:\s+\S+)?$/i.test(text.trim());

function opened({ opening, continues, decision }: Turn, standing: Request | null): Request | null {
  if (!opening) return null;
  if ((continues || isFragment(opening.text)) && standing)
    return { ...standing, decision: decision ?? standing.decision };
  if (!isBare(opening.text) || !opening.text)
    return { step: opening.step, text: opening.text || 'An image', decision: null };
  return decision && { step: decision.questionStep, text: decision.question, decision };
}

/** `shorten` is given each request's whole text. */
export function requestsOf(
  events: SessionEvent[],
  shorten: (text: string) => string,
  turns: Turn[] = readTurns(events),
): Requests {
  const requests: Requests = [];
  const housekeeping = new Set(housekeepingOf(events).map(({ step }) => step));
  let standing: Request | null = null;
  const add = (from: string, request: Request | null): void => {
    requests.push({ from, request: request && { ...request, text: shorten(request.text) } });
  };
  for (const turn of turns) {
    for (const event of turn.events) {
      if (housekeeping.has(event.step)) add(event.step, null);
      else if (event === turn.opening || (turn.isGap && event === turn.events[0])) {
        standing = opened(turn, standing);
        add(event.step, standing);
      } else if (event.type === 'prompt') {
        if (!isBare(event.text) && !isFragment(event.text))
          standing = { step: event.step, text: event.text, decision: null };
        add(event.step, standing);
      }
    }
  }
  return requests;
}

/** What was asked before a step: a prompt typed mid-turn counts, and a bare "yes" does not. */
export const askedBefore = (requests: Requests, step: string): Request | null =>
  requests[positionAt(requests, step, ({ from }) => from)]?.request ?? null;
