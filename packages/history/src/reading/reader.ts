import { type Listing, NO_PROGRESS, sessionKey } from '@vibe-replay/discovery';
import { messageOf } from '@vibe-replay/model';
import { maskSecrets } from '@vibe-replay/privacy';
import { firstOwnStep } from '../facts/copied.ts';
import { digestOf } from '../facts/digest.ts';
import { ledgerOf } from '../facts/ledger.ts';
import { reasonsOf, writesOf } from '../facts/writes.ts';
import { documentsOf } from '../search/documents.ts';
import type { Additions } from '../search/segment-list.ts';
import { SegmentWriter } from '../search/segment-writer.ts';
import { type Facts, stampOfListing } from '../shelf.ts';

/** Each depth includes those before it. */
export type Depth = 'ledger' | 'facts' | 'text';

export type Report =
  | { key: string; stamp: number; facts: Partial<Facts>; failure?: undefined }
  | { key: string; failure: string }
  | { key?: undefined; additions: Additions };

/** Reads sessions and reports what it derives from them. It runs in a worker, or in place for a little work. */
export class SessionReader {
  private readonly segments: SegmentWriter;

  constructor(
    private readonly depth: Depth,
    indexFolder: string,
    private readonly report: (report: Report) => void,
  ) {
    this.segments = new SegmentWriter(indexFolder, (additions) => report({ additions }));
  }

  async read(listing: Listing): Promise<void> {
    // Taken first, so that a session which grows meanwhile is read again.
    const [key, stamp] = [sessionKey(listing), stampOfListing(listing)];
    const session = await listing
      .load(NO_PROGRESS)
      .catch((error: unknown) => this.report({ key, failure: messageOf(error) }));
    if (!session) return;
    const facts: Partial<Facts> = { ledger: ledgerOf(listing, session) };
    if (this.depth !== 'ledger') {
      const masked = maskSecrets({ ...session, changes: [], usage: [] });
      facts.digest = digestOf(session, masked);
      facts.writes = writesOf(session);
      facts.reasons = reasonsOf(masked, facts.writes);
      if (this.depth === 'text')
        await this.segments.add(
          key,
          { stamp, path: listing.path },
          documentsOf(session, masked, firstOwnStep(listing, session)),
        );
    }
    this.report({ key, stamp, facts });
  }

  finish(): void {
    if (this.depth === 'text') this.segments.flush();
  }
}
