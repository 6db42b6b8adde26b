import type { Listing } from '@vibe-replay/discovery';
import { type Document, KINDS, type Kind } from './documents.ts';
import { parseQuery } from './query.ts';
import { evidenceInEach } from './ranking/look-up.ts';
import { bestSteps, type Candidate } from './ranking/rank.ts';
import { Scope } from './ranking/scope.ts';
import { mendingIndex } from './store/mend.ts';
import type { SegmentList } from './store/segment-list.ts';

export type { Candidate, Document };

const masked = (document: Document): Document => ({ ...document, texts: document.masked ?? document.texts });

/** The steps of some sessions, masked for a model. Exact matching needs their text, not only their words. */
export class IndexedSteps {
  private constructor(private readonly scope: Scope) {}

  static use<Result>(
    indexed: (listings: Listing[]) => Promise<SegmentList>,
    listings: Listing[],
    work: (steps: IndexedSteps) => Promise<Result>,
  ): Promise<Result> {
    return mendingIndex(
      () => indexed(listings),
      (list) => Scope.use(list, listings, 'model', (scope) => work(new IndexedSteps(scope))),
    );
  }

  /** Each session's best steps that have these words in a row. Null if the text has no word. */
  ranked(words: string, kinds: Kind[] | undefined, keep: number): Map<Listing, Candidate[]> | null {
    const [term] = parseQuery(words.replace(/[\s"“”]+/g, '-')).terms;
    if (!term) return null;
    const { strengths } = evidenceInEach(this.scope, term, kinds ?? KINDS, keep);
    const ranked = new Map<Listing, Candidate[]>();
    for (const [listing, stretches] of this.scope.sessions) {
      const best = bestSteps(stretches, strengths, keep);
      if (best.length) ranked.set(listing, best);
    }
    return ranked;
  }

  at({ segment, number }: Candidate): Document {
    return masked(segment.document(number));
  }

  *of(listing: Listing): Generator<Document> {
    for (const { segment, from, to, skipsCopied } of this.scope.sessions.get(listing) ?? [])
      for (const document of segment.documents(from, to))
        if (!(document.isCopied && skipsCopied)) yield masked(document);
  }
}
