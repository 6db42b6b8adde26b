import { compareSteps, flatten, markerId } from './events.ts';
import type { Comment, Session, SessionEvent } from './types.ts';

/** A comment and the replies to it, oldest first. */
export type Thread = [Comment, ...Comment[]];

/** Each comment once, in the order of writing. */
export const distinctComments = (comments: Comment[]): Comment[] =>
  [...new Map(comments.toReversed().map((comment) => [comment.id, comment])).values()]
    .reverse()
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));

/** Looks up the event that a comment names. */
export function eventFinder({ events }: Session): (id: string) => SessionEvent | undefined {
  const all = flatten(events);
  const byId = new Map(all.map((event) => [event.id, event]));
  // A marker is not in a fuller copy, but the step where it starts is.
  return (id) => byId.get(id) ?? all.find(({ step }) => id === markerId(step));
}

/** Little enough that a reply which is still being written soon has all of it. */
const FINGERPRINTED_LENGTH = 80;

/**
 * Tells an event from one that took over its id. Where an assistant records no ids, they count lines or messages,
 * and come round again after a rewind. It rests on the recorded time, or else on a hash of how the event begins.
 */
export function fingerprintOf(event: SessionEvent): string {
  if (event.time && !event.timeInferred) return `${event.type} ${event.time}`;
  const text = event.type === 'tool' ? JSON.stringify([event.name, event.input]) : 'text' in event ? event.text : '';
  let hash = 0;
  for (const char of text.slice(0, FINGERPRINTED_LENGTH)) hash = (hash * 31 + char.charCodeAt(0)) | 0;
  return `${event.type} ${hash}`;
}

/** Copies can be masked differently, so only recorded times tell that two events with one id are not the same. */
const differInTime = (a: SessionEvent, b: SessionEvent | undefined): boolean =>
  !!a.time && !!b?.time && !a.timeInferred && !b.timeInferred && Date.parse(a.time) !== Date.parse(b.time);

/** Adds comments, such as those of the copy `source`. `homeless` counts those whose event this copy lacks. */
export function mergeComments(
  session: Session,
  others: Comment[],
  source?: Session,
): { comments: Comment[]; homeless: number } {
  const { comments } = session;
  const find = eventFinder(session);
  const findInSource = source && eventFinder(source);
  const placed = others.flatMap((comment) => {
    const event = find(comment.event);
    if (!event || differInTime(event, findInSource?.(comment.event))) return [];
    return [{ ...comment, event: event.id, step: event.step }];
  });
  return { comments: distinctComments([...comments, ...placed]), homeless: others.length - placed.length };
}

/** Threads in the order of their steps. A reply whose comment is gone opens a thread itself. */
export function threadsOf(comments: Comment[]): Thread[] {
  const threads = new Map<string, Thread>();
  // Two people's clocks can put a reply before its comment.
  for (const comment of comments.toSorted((a, b) => Number(!!a.replyTo) - Number(!!b.replyTo))) {
    const key = comment.replyTo ?? comment.id;
    if (!threads.get(key)?.push(comment)) threads.set(key, [comment]);
  }
  return [...threads.values()].sort(([a], [b]) => compareSteps(a.step, b.step));
}
