import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import { repeatsAnother } from '../facts/copied.ts';
import type { Document, Kind } from './documents.ts';
import { mendingIndex } from './mend.ts';
import { parseQuery } from './query.ts';
import { type Candidate, Ranking } from './rank.ts';
import { documentsAt, type ReadSegment, withSegments } from './segment.ts';
import type { SegmentList } from './segment-list.ts';

export type { Candidate, Document };

const BATCH = 200;

/** The steps of some sessions, as the search index holds them. Exact matching needs their text, not only their words. */
export class IndexedSteps {
  private readonly ids: Set<string>;

  private constructor(
    private readonly index: SegmentList,
    private readonly listings: Listing[],
    private readonly read: ReadSegment,
  ) {
    this.ids = new Set(listings.map(({ id }) => id));
  }

  static use<Result>(
    indexed: (listings: Listing[]) => Promise<SegmentList>,
    listings: Listing[],
    work: (steps: IndexedSteps) => Promise<Result>,
  ): Promise<Result> {
    return mendingIndex(
      () => indexed(listings),
      (index) =>
        withSegments(index.folder, Object.keys(index.segments), (read) =>
          work(new IndexedSteps(index, listings, read)),
        ),
    );
  }

  /** Each session's best steps that have these words in a row. Null if the text has no word. */
  ranked(words: string, kinds: Kind[] | undefined, keep: number): Map<Listing, Candidate[]> | null {
    const query = parseQuery(words.replace(/[\s"“”]+/g, '-'));
    if (!query.terms.length) return null;
    const all = new Ranking(this.index, this.listings, query, kinds).steps(this.read, keep);
    all.sort((a, b) => b.score - a.score);
    return grouped(all, ({ listing }) => listing);
  }

  at({ segment, number }: Candidate): Document[] {
    return this.read(segment, (query) => documentsAt(query, number, number + 1));
  }

  *of(listing: Listing): Generator<Document> {
    const skipsCopied = repeatsAnother(listing, this.ids);
    for (const { segment, from, to } of this.index.sessions[sessionKey(listing)]?.spans ?? []) {
      for (let start = from; start < to; start += BATCH) {
        const documents = this.read(segment, (query) => documentsAt(query, start, Math.min(to, start + BATCH)));
        yield* documents.filter(({ isCopied }) => !(isCopied && skipsCopied));
      }
    }
  }
}
