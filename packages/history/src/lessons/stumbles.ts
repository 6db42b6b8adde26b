import { isToolCall, liveEvents, parentStep, type Session, type SessionEvent } from '@vibe-replay/model';
import { isCopied, type Origin } from '../facts/copied.ts';
import { identityOf } from '../facts/identity.ts';
import { type Correction, correctionsOf } from './corrections.ts';
import { type Failure, failuresOf } from './failures.ts';

export interface Place {
  step: string;
  /** Equal in a fork. */
  id: number;
  isCopied: boolean;
}

/** The request that made a call, as a row of the ledger, and how many calls share its cost. */
interface Request {
  row: number;
  calls: number;
}

/** What a session may have in common with others, and so teach. Its quotations are whole, and masked as for a model. */
export interface Stumbles {
  failures: (Place & Omit<Failure, 'event'> & { request: Request | null })[];
  corrections: (Place & Omit<Correction, 'event'>)[];
}

/** By each call's step. */
function requestsOf({ events, usage }: Session): Map<string, Request> {
  const rows = new Map(usage.map(({ step }, row) => [step, row]));
  const latest = new Map<string | null, Request>();
  const requests = new Map<string, Request>();
  for (const event of liveEvents(events)) {
    const [thread, row] = [parentStep(event.step), rows.get(event.step)];
    if (row !== undefined) latest.set(thread, { row, calls: 0 });
    else if (event.type === 'prompt') latest.delete(thread);
    const request = latest.get(thread);
    if (!request || !isToolCall(event)) continue;
    request.calls++;
    requests.set(event.step, request);
  }
  return requests;
}

export function stumblesOf(masked: Session, origin: Origin): Stumbles {
  const requests = requestsOf(masked);
  const placeOf = (event: SessionEvent): Place => ({
    step: event.step,
    id: identityOf(event, masked, origin),
    isCopied: isCopied(event, origin),
  });
  return {
    failures: failuresOf(masked).map(({ event, ...failure }) => ({
      ...placeOf(event),
      ...failure,
      request: requests.get(event.step) ?? null,
    })),
    corrections: correctionsOf(masked).map(({ event, ...correction }) => ({ ...placeOf(event), ...correction })),
  };
}
