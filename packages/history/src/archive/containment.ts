import { flatten, type Session, type SessionEvent } from '@vibe-replay/model';

/** What an event says, in pieces that only grow while it is being written. */
function textsOf(event: SessionEvent): string[] {
  if (event.type !== 'tool') return 'text' in event ? [event.text ?? ''] : [];
  return event.outcome === 'unknown' ? [event.name] : [event.name, JSON.stringify(event.input), event.output ?? ''];
}

/** Whether a later reading of a session has all the conversation of an earlier one. */
export function holdsAllOf(later: Session, earlier: Session): boolean {
  const texts = new Map(flatten(later.events).map((event) => [event.id, textsOf(event)]));
  return flatten(earlier.events).every(
    (event) =>
      event.type === 'notice' || textsOf(event).every((text, at) => texts.get(event.id)?.[at]?.startsWith(text)),
  );
}
