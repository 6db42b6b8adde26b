import { plural } from '../text/format.ts';
import { flatten, wentWrong } from './events.ts';
import type { SessionEvent } from './types.ts';

/** A call that started a sub-agent whose steps are not in the record. */
export const isUnseenAgent = (event: SessionEvent): boolean =>
  event.type === 'tool' && event.kind === 'agent' && !wentWrong(event) && !event.events.length;

export const missingAgentsNote = (count: number): string =>
  `The steps and tokens of ${plural(count, 'sub-agent')} were not found.`;

/** A session's notes, with the one on missing sub-agents counting only those among these events. */
export function withAgentsRecounted(notes: string[], events: SessionEvent[]): string[] {
  const unseen = flatten(events).filter(isUnseenAgent).length;
  return notes.flatMap((note) => {
    const counted = Number(note.replace(/\D/g, ''));
    if (note !== missingAgentsNote(counted)) return note;
    return unseen ? missingAgentsNote(Math.min(counted, unseen)) : [];
  });
}
