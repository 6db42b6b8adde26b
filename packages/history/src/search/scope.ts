import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { repeatsAnother } from '../facts/copied.ts';
import type { Kind, Searcher } from './documents.ts';
import type { ParsedQuery, Term } from './query.ts';
import { lastUpTo, type Phrase, type Row, type Segment, TEXTS_PER_ROW, withSegments } from './store/segment.ts';
import type { SegmentList } from './store/segment-list.ts';
import { Evidence } from './weights.ts';

/** A session's documents numbered `from` up to `to` in one segment. */
export interface Stretch {
  listing: Listing;
  segment: Segment;
  from: number;
  to: number;
}

interface SessionStretch extends Stretch {
  skipsCopied: boolean;
}

const isInRow = (counts: Uint32Array, row: number): boolean => {
  const at = row * TEXTS_PER_ROW;
  return !!(counts[at] || counts[at + 1] || counts[at + 2]);
};

/** The part of the index that one search may see: some sessions, without what they copied from each other. */
export class Scope {
  /** Each segment's stretches, in order. */
  private readonly bySegment = new Map<Segment, SessionStretch[]>();

  private constructor(
    readonly sessions: Map<Listing, SessionStretch[]>,
    private readonly searcher: Searcher,
  ) {
    for (const stretch of [...sessions.values()].flat().sort((a, b) => a.from - b.from))
      if (!this.bySegment.get(stretch.segment)?.push(stretch)) this.bySegment.set(stretch.segment, [stretch]);
  }

  static use<Result>(
    list: SegmentList,
    listings: Listing[],
    searcher: Searcher,
    work: (scope: Scope) => Result | Promise<Result>,
  ): Promise<Result> {
    const ids = new Set(listings.map(({ id }) => id));
    const spans = new Map(listings.map((listing) => [listing, list.sessions[sessionKey(listing)]?.spans ?? []]));
    const names = new Set([...spans.values()].flat().map(({ segment }) => segment));
    return withSegments(list.folder, [...names], (segmentOf) => {
      const sessions = new Map<Listing, SessionStretch[]>();
      for (const [listing, own] of spans) {
        const skipsCopied = repeatsAnother(listing, ids);
        sessions.set(
          listing,
          own.map(({ segment, from, to }) => ({ listing, segment: segmentOf(segment), from, to, skipsCopied })),
        );
      }
      return work(new Scope(sessions, searcher));
    });
  }

  /** Those of one session follow each other, in order. */
  turns(): Stretch[] {
    const turns: Stretch[] = [];
    for (const { listing, segment, from, to } of [...this.sessions.values()].flat()) {
      const starts = segment.turnStarts;
      for (let at = lastUpTo(starts, from); (starts[at] ?? to) < to; at++)
        turns.push({ listing, segment, from: starts[at] ?? from, to: starts[at + 1] ?? to });
    }
    return turns;
  }

  private documentsIn(segment: Segment): number {
    return this.bySegment.get(segment)?.at(-1)?.to ?? 0;
  }

  /** Visits the rows that this search may see, and that have a count in any of `found`. */
  private eachRow(segment: Segment, found: Uint32Array[], visit: (row: Row, index: number) => void): void {
    const stretches = this.bySegment.get(segment) ?? [];
    const rowCount = found.length && segment.rowCount;
    let next = 0;
    for (let index = 0; index < rowCount; index++) {
      let isFound = false;
      for (const counts of found) isFound ||= isInRow(counts, index);
      if (!isFound) continue;
      const row = segment.row(index);
      while (next < stretches.length && (stretches[next]?.to ?? 0) <= row.number) next++;
      const stretch = stretches[next];
      if (!stretch || row.number < stretch.from || (row.isCopied && stretch.skipsCopied)) continue;
      if (!row.onlyFor || row.onlyFor === this.searcher) visit(row, index);
    }
  }

  /** For each segment that has the term, how well its documents show it. */
  evidenceOf({ forms }: Term, kinds?: Kind[]): Map<Segment, Evidence> {
    const bySegment = new Map<Segment, Evidence>();
    for (const segment of this.bySegment.keys()) {
      const found = forms.flatMap((form) => {
        const counts = segment.countsOf(form);
        return counts ? { counts, weight: form.weight } : [];
      });
      if (!found.length) continue;
      const evidence = new Evidence(this.documentsIn(segment));
      this.eachRow(
        segment,
        found.map(({ counts }) => counts),
        (row, index) => {
          if (!kinds || kinds.includes(row.kind)) evidence.add(row, found, index * TEXTS_PER_ROW);
        },
      );
      bySegment.set(segment, evidence);
    }
    return bySegment;
  }

  /** For each segment, how many of the query's pairs each document has, and one more for the query word for word. */
  phraseCounts({ pairs, verbatim }: ParsedQuery): Map<Segment, Uint8Array> {
    const bySegment = new Map<Segment, Uint8Array>();
    for (const segment of this.bySegment.keys()) {
      const counts = new Uint8Array(this.documentsIn(segment));
      const count = (forms: Phrase[]): void => {
        const found = forms.map((form) => segment.countsOf(form)).filter((each) => each !== null);
        this.eachRow(segment, found, ({ number }) => {
          counts[number] = (counts[number] ?? 0) + 1;
        });
      };
      for (const pair of pairs) count(pair);
      // Its words such as "the" are slow to read, and only a document that has every pair can have it.
      if (verbatim && counts.includes(pairs.length)) count([verbatim]);
      bySegment.set(segment, counts);
    }
    return bySegment;
  }
}
