import { flatten, type Session, type SessionEvent } from '@vibe-replay/model';

/** What an event says, in pieces that only grow while it is being written. */
function textsOf(event: SessionEvent): string[] {
  if (event.type !== 'tool') return [event.type, ('text' in event && event.text) || ''];
  return event.outcome === 'unknown' ? [event.name] : [event.name, JSON.stringify(event.input), event.output ?? ''];
}

/** Whether a later reading of a session has all the conversation of an earlier one, in order. Ids can be mere positions. */
export function holdsAllOf(later: Session, earlier: Session): boolean {
  const wanted = flatten(earlier.events)
    .filter(({ type }) => type !== 'notice')
    .map(textsOf);
  let found = 0;
  for (const texts of flatten(later.events).map(textsOf))
    if (wanted[found]?.every((text, at) => texts[at]?.startsWith(text))) found++;
  return found === wanted.length;
}
