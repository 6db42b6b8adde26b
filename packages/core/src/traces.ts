import type { Listing } from '@vibe-replay/discovery';
import type { TraceWriter } from '@vibe-replay/export/otlp';
import { firstOwnStep, repeatsAnother } from '@vibe-replay/history/copied';
import { compareText, UserError } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { type Disclosed, disclose } from '@vibe-replay/privacy';
import { loadAll, type PrepareOptions } from './prepare.ts';

/** Oldest first and copies last, since what two sessions share goes to the one that is written first. */
function originalsFirst(listings: Listing[]): Listing[] {
  const order = ({ copyOf, updatedAt, id }: Listing): string =>
    `${Number(typeof copyOf === 'string')} ${updatedAt} ${id}`;
  return listings.toSorted((a, b) => compareText(order(a), order(b)));
}

export interface TraceListener {
  /** Called before a session's first line. */
  onWriting(): void;
  onWritten(listing: Listing, session: Disclosed): void;
  /** The other sessions are still written. */
  onFailed(listing: Listing, error: unknown): void;
}

/** The lines of these sessions' traces. Holds one session at a time. */
export async function* traceLines(
  listings: Listing[],
  writer: TraceWriter,
  host: Host,
  options: PrepareOptions,
  listener: TraceListener,
): AsyncGenerator<string> {
  const ids = new Set(listings.map(({ id }) => id));
  const queue = originalsFirst(listings);
  let isAnyWritten = false;
  const postponed = new Set<Listing>();
  while (queue.length) {
    const listing = queue.shift() as Listing;
    try {
      const loaded = await loadAll([listing], host, options);
      const [whole] = loaded.sessions;
      // Only reading a fork shows that it is one, and its original may have been continued after it.
      const original = whole?.forkOf ? queue.findIndex(({ id }) => id === whole.forkOf) : -1;
      if (original >= 0 && !postponed.has(listing)) {
        postponed.add(listing);
        queue.unshift(...queue.splice(original, 1), listing);
        continue;
      }
      const firstStep = whole && repeatsAnother(listing, ids) ? firstOwnStep(listing, whole) : 0;
      for (const session of disclose(loaded.sessions, loaded.policy)) {
        listener.onWriting();
        yield* writer.lines(session, { host: listing.host, firstStep });
        isAnyWritten = true;
        listener.onWritten(listing, session);
      }
    } catch (error) {
      listener.onFailed(listing, error);
    }
  }
  // An earlier file is better than an empty one.
  if (listings.length && !isAnyWritten) throw new UserError('No session could be exported, so nothing was written.');
}
