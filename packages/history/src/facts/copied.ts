import type { Listing } from '@vibe-replay/discovery';
import { eventKey, mainStep, type Session, type SessionEvent } from '@vibe-replay/model';
import { hashOf } from '../hash.ts';

/** Equal for a step and its repetition in a fork, so that it counts once, whichever of the sessions remain. */
export const identityOf = (event: SessionEvent, session: Session): number =>
  event.copyKey ?? hashOf(eventKey(event, session));

/** The first main-thread step that is a session's own. A migrated copy has none until the prompt of its first real request. */
export function firstOwnStep({ copyOf }: Listing, { usage, events }: Session): number {
  if (typeof copyOf !== 'string') return 0;
  const request = usage.find(({ step }) => step)?.step;
  if (!request) return Number.POSITIVE_INFINITY;
  return events.slice(0, mainStep(request)).findLastIndex(({ type }) => type === 'prompt' || type === 'command') + 1;
}

/** Whether a copy's original is among these ids. The script's copies do not name theirs, but Cursor keeps its chats. */
export const repeatsAnother = ({ copyOf }: Listing, ids: Set<string>): boolean =>
  copyOf === '' || ids.has(copyOf ?? '');
