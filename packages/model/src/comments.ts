import { compareSteps, flatten, markerId } from './events.ts';
import type { Comment, Session } from './types.ts';

/** A comment and the replies to it, oldest first. */
export type Thread = [Comment, ...Comment[]];

/** Each comment once, in the order of writing. */
export const distinctComments = (comments: Comment[]): Comment[] =>
  [...new Map(comments.toReversed().map((comment) => [comment.id, comment])).values()]
    .reverse()
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));

/** Adds another copy's comments. `homeless` counts those whose event this copy lacks. */
export function mergeComments(
  { events, comments }: Session,
  others: Comment[],
): { comments: Comment[]; homeless: number } {
  const all = flatten(events);
  const byId = new Map(all.map((event) => [event.id, event]));
  const placed = others.flatMap((comment) => {
    // A marker is not in a fuller copy, but the step where it starts is.
    const event = byId.get(comment.event) ?? all.find(({ step }) => comment.event === markerId(step));
    return event ? [{ ...comment, event: event.id, step: event.step }] : [];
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
