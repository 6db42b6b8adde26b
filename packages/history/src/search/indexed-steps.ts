import type { Listing } from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import { repeatsAnother } from '../facts/copied.ts';
import type { Document, Kind } from './documents.ts';
import { parseQuery } from './query.ts';
import { type Candidate, rankSteps } from './rank.ts';
import { Scope, spansOf } from './scope.ts';
import { mendingIndex } from './store/mend.ts';
import { documentsAt, type ReadSegment, withSegments } from './store/segment.ts';
import type { SegmentList } from './store/segment-list.ts';

export type { Candidate, Document };

const BATCH = 200;

const masked = (document: Document): Document => ({ ...document, texts: document.masked ?? document.texts });

/** The steps of some sessions, masked for a model. Exact matching needs their text, not only their words. */
export class IndexedSteps {
  private readonly ids: Set<string>;
  private readonly scope: Scope;

  private constructor(
    private readonly index: SegmentList,
    listings: Listing[],
    private readonly read: ReadSegment,
  ) {
    this.ids = new Set(listings.map(({ id }) => id));
    this.scope = new Scope(index, listings, read, 'model');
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
    const [term] = parseQuery(words.replace(/[\s"“”]+/g, '-')).terms;
    if (!term) return null;
    const all = rankSteps(this.scope.matches(term, kinds), keep).sort((a, b) => b.score - a.score);
    return grouped(all, ({ listing }) => listing);
  }

  at({ segment, number }: Candidate): Document[] {
    return this.read(segment, (query) => documentsAt(query, number, number + 1)).map(masked);
  }

  *of(listing: Listing): Generator<Document> {
    const skipsCopied = repeatsAnother(listing, this.ids);
    for (const { segment, from, to } of spansOf(this.index, listing)) {
      for (let start = from; start < to; start += BATCH) {
        const documents = this.read(segment, (query) => documentsAt(query, start, Math.min(to, start + BATCH)));
        yield* documents.filter(({ isCopied }) => !(isCopied && skipsCopied)).map(masked);
      }
    }
  }
}
