import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { sum } from '@vibe-replay/model';
import { repeatsAnother } from '../../facts/copied.ts';
import type { Searcher } from '../documents.ts';
import { FLAGS, isMaskedText, numberOfText } from '../store/outline.ts';
import { type Segment, withSegments } from '../store/segment.ts';
import type { SegmentList } from '../store/segment-list.ts';

/** A session's documents numbered `from` up to `to` in one segment. */
export interface Stretch {
  listing: Listing;
  segment: Segment;
  from: number;
  to: number;
  /** A scope numbers the documents of all its segments in one run. This is what it adds to their own numbers. */
  base: number;
  skipsCopied: boolean;
}

const SEEN = { never: 0, unlessCopied: 1, always: 2 };

/** What a search may see of one segment. */
export class Part {
  readonly stretches: Stretch[] = [];
  private readonly seen: Uint8Array;

  constructor(
    readonly segment: Segment,
    readonly base: number,
    private readonly searcher: Searcher,
  ) {
    this.seen = new Uint8Array(segment.outlines.length);
  }

  add(listing: Listing, from: number, to: number, skipsCopied: boolean): Stretch {
    const stretch = { listing, segment: this.segment, from, to, base: this.base, skipsCopied };
    this.stretches.push(stretch);
    this.seen.fill(skipsCopied ? SEEN.unlessCopied : SEEN.always, from, to);
    return stretch;
  }

  /** The number in the segment of the document that has this text, or -1 if the search must not see it. */
  documentWith(text: number): number {
    const number = numberOfText(text);
    const seen = this.seen[number] ?? SEEN.never;
    const outline = this.segment.outlines[number] ?? 0;
    if (seen === SEEN.never || (seen === SEEN.unlessCopied && outline & FLAGS.copied)) return -1;
    const needsMasked = this.searcher === 'model' && (outline & FLAGS.masked) > 0;
    return isMaskedText(text) === needsMasked ? number : -1;
  }
}

/** The part of the index that one search may see: some sessions, without what they copied from each other. */
export class Scope {
  readonly sessions = new Map<Listing, Stretch[]>();
  readonly parts: Part[] = [];
  /** Of all its segments, whether they are searched or not. */
  documents = 0;

  private constructor(readonly searcher: Searcher) {}

  static use<Result>(
    list: SegmentList,
    listings: Listing[],
    searcher: Searcher,
    work: (scope: Scope) => Result | Promise<Result>,
  ): Promise<Result> {
    const ids = new Set(listings.map(({ id }) => id));
    const spans = new Map(listings.map((listing) => [listing, list.sessions[sessionKey(listing)]?.spans ?? []]));
    const names = [...spans.values()].flat().map(({ segment }) => segment);
    return withSegments(list.folder, names, (segmentOf) => {
      const scope = new Scope(searcher);
      for (const [listing, own] of spans) {
        const skipsCopied = repeatsAnother(listing, ids);
        scope.sessions.set(
          listing,
          own.map(({ segment, from, to }) => scope.partOf(segmentOf(segment)).add(listing, from, to, skipsCopied)),
        );
      }
      return work(scope);
    });
  }

  /** How many documents are searched. */
  get searched(): number {
    return sum(this.parts.flatMap(({ stretches }) => stretches.map(({ from, to }) => to - from)));
  }

  private partOf(segment: Segment): Part {
    const known = this.parts.find((part) => part.segment === segment);
    if (known) return known;
    const part = new Part(segment, this.documents, this.searcher);
    this.parts.push(part);
    this.documents += segment.outlines.length;
    return part;
  }
}
