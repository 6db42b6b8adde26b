import { eventKey, type Session, type SessionEvent } from '@vibe-replay/model';
import { hashOf } from '../hash.ts';
import { isCopied, type Origin } from './copied.ts';

/** Equal for a step and its repetition in a fork or another copy, so that it counts once, whichever of the sessions remain. */
export function identityOf(event: SessionEvent, session: Session, origin: Origin): number {
  // Our writers give each message a time of its own, and the same one for every assistant.
  if (origin.copyOf && event.time && isCopied(event, origin))
    return hashOf(`${origin.copyOf} ${event.time} ${event.type}`);
  return event.copyKey ?? hashOf(eventKey(event, session));
}
