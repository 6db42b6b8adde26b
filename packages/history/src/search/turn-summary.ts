import {
  askedBefore,
  isBare,
  plainText,
  readTurns,
  requestsOf,
  type SessionEvent,
  shortened,
} from '@vibe-replay/model';

/** The start of what was said at a step. */
export interface Said {
  step: string;
  text: string;
}

export interface TurnSummary {
  /** The turn's first. */
  step: string;
  /** After a bare "yes", the request that it goes on with. */
  asked: Said | null;
  /** The reply that the turn ended on. */
  concluded: Said | null;
}

const ASKED_LENGTH = 600;
const CONCLUDED_LENGTH = 1200;

const startOf = (text: string, length: number): string => shortened(plainText(text).trim(), length);

/** The events must be masked already, since their text is cut. */
export function turnSummaries(events: SessionEvent[]): TurnSummary[] {
  const requests = requestsOf(events, (text) => startOf(text, ASKED_LENGTH));
  return readTurns(events).map(({ events: [first], opening, closing }) => {
    const own = opening && !isBare(opening.text) && { step: opening.step, text: startOf(opening.text, ASKED_LENGTH) };
    const request = own || (opening && askedBefore(requests, opening.step));
    return {
      step: first?.step ?? '1',
      asked: request && { step: request.step, text: request.text },
      concluded: closing ? { step: closing.step, text: startOf(closing.text, CONCLUDED_LENGTH) } : null,
    };
  });
}
