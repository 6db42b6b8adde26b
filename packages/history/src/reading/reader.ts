import { type Listing, NO_PROGRESS, sessionKey } from '@vibe-replay/discovery';
import { messageOf, UserError } from '@vibe-replay/model';
import { disclose, type OwnRules } from '@vibe-replay/privacy';
import { originOf } from '../facts/copied.ts';
import { digestOf } from '../facts/digest.ts';
import { ledgerOf } from '../facts/ledger.ts';
import { reasonsOf, writesOf } from '../facts/writes.ts';
import { stumblesOf } from '../lessons/stumbles.ts';
import { cluesOf } from '../projects/clues.ts';
import { documentsOf } from '../search/session-documents.ts';
import type { Additions } from '../search/store/segment-list.ts';
import { SegmentWriter } from '../search/store/segment-writer.ts';
import { type Facts, stampOfListing } from '../shelf.ts';

/** Each depth includes those before it. */
export type Depth = 'ledger' | 'facts' | 'text';

export interface Job {
  depth: Depth;
  indexFolder: string;
  rules: OwnRules;
}

export type Report =
  | { key: string; stamp: number; facts: Partial<Facts>; failure?: undefined }
  | { key: string; failure: string }
  | { key?: undefined; additions: Additions };

class IndexError extends UserError {}

/** Reads sessions and reports what it derives from them. It runs in a worker, or in place for a little work. */
export class SessionReader {
  private readonly segments: SegmentWriter;

  constructor(
    private readonly job: Job,
    private readonly report: (report: Report) => void,
  ) {
    this.segments = new SegmentWriter(job.indexFolder, (additions) => report({ additions }));
  }

  /** Whatever a session throws costs only that session. An index that cannot be written concerns them all. */
  async read(listing: Listing): Promise<void> {
    try {
      await this.derive(listing);
    } catch (error) {
      if (error instanceof IndexError) throw error;
      this.report({ key: sessionKey(listing), failure: messageOf(error) });
    }
  }

  private async derive(listing: Listing): Promise<void> {
    const { depth, rules } = this.job;
    const key = sessionKey(listing);
    // The stamp is taken before reading, so that a session which grows meanwhile is read again.
    const stamp = stampOfListing(listing, rules);
    const session = await listing.load(NO_PROGRESS);
    const facts: Partial<Facts> = { ledger: ledgerOf(listing, session), clues: cluesOf(session) };
    if (depth !== 'ledger') {
      const [masked = session] = disclose([session], { audience: 'model', rules });
      facts.digest = digestOf(session, masked);
      facts.writes = writesOf(session);
      facts.reasons = reasonsOf(masked, facts.writes);
      facts.stumbles = stumblesOf(masked, originOf(listing, session));
      if (depth === 'text') {
        const documents = documentsOf(session, masked, originOf(listing, session));
        try {
          await this.segments.add(key, { stamp }, documents);
        } catch (error) {
          throw error instanceof UserError ? new IndexError(error.message) : error;
        }
      }
    }
    this.report({ key, stamp, facts });
  }

  finish(): void {
    if (this.job.depth === 'text') this.segments.flush();
  }
}
