import type { Listing } from '@vibe-replay/discovery';
import { mainStep, type Session, type SessionEvent } from '@vibe-replay/model';

/** Which of a session's steps were copied, and from where. */
export interface Origin {
  copyOf?: string | null;
  firstOwnStep: number;
}

export const originOf = (listing: Listing, session: Session): Origin => ({
  copyOf: listing.copyOf,
  firstOwnStep: firstOwnStep(listing, session),
});

export const isCopied = ({ step }: SessionEvent, origin: Origin): boolean => mainStep(step) < origin.firstOwnStep;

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

/** The id of the session that a line of copies started from. `originals` has each copy's original by its id. */
export function firstOfLine(id: string, originals: Map<string, string | null | undefined>): string {
  const line = new Set([id]);
  for (const each of line) line.add(originals.get(each) || each);
  return [...line].at(-1) ?? id;
}

/** What is in several sessions is credited to the original. */
export const originalsFirst = <Fact extends { forkOf: string | null }>(facts: Map<Listing, Fact>): [Listing, Fact][] =>
  [...facts]
    .map((entry) => ({
      entry,
      order: `${Number(typeof entry[0].copyOf === 'string')} ${Number(!!entry[1].forkOf)} ${entry[0].updatedAt}`,
    }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ entry }) => entry);
