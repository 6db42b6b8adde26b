import type { Fields, Outcome, Prompt, SessionEvent } from '@vibe-replay/model';
import { promptEvent, proseEvents } from '../../kit/events.ts';

export interface Result {
  text: string;
  /** Base64. */
  images?: string[];
  /** Set where a field tells it. Otherwise the wording of `text` does. */
  outcome?: Outcome;
  exitCode?: number | null;
  durationMs?: number | null;
}

/** A call as one file recorded it. It becomes an event once the files are merged. */
export interface Call {
  type: 'call';
  id: string;
  time: string | null;
  timeInferred?: true;
  name: string;
  input: Fields;
  result?: Result;
  createsFile?: boolean;
}

export type Step = SessionEvent | Call;

export interface Request {
  id: string;
  time: string | null;
  /** `tokensIn`, `tokensOut`, `cacheReads`, `cacheWrites` and `cost`, as recorded. */
  counts: Fields;
  /** Set on the sum of several requests. */
  isSum?: boolean;
}

/** One answer of the model, and what followed until the next. The first round holds what came before any. */
export interface Round {
  time: string | null;
  model: string | null;
  provider: string | null;
  requests: Request[];
  steps: Step[];
}

export const newRound = (time: string | null): Round => ({
  time,
  model: null,
  provider: null,
  requests: [],
  steps: [],
});

export const isCall = (step: Step): step is Call => step.type === 'call';

/** Its images are base64 until it is built. */
export function prompt(id: string, time: string | null, text: string, images: string[], midTurn = false): Prompt[] {
  return text.trim() || images.length ? [promptEvent(id, time, text, images, midTurn)] : [];
}

export const prose = (type: 'reply' | 'thinking', id: string, time: string | null, text: string | null): Step[] =>
  proseEvents(type, id, time, text?.trim() ?? null);
