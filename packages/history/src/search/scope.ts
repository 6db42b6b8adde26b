import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { repeatsAnother } from '../facts/copied.ts';
import { KINDS, type Kind, type Searcher } from './documents.ts';
import type { ParsedQuery, Term } from './query.ts';
import { TEXTS_PER_ROW } from './store/rows.ts';
import { lastUpTo, type Phrase, type Segment, withSegments } from './store/segment.ts';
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

function isInRow(found: Uint32Array[], row: number): boolean {
  const at = row * TEXTS_PER_ROW;
  for (let form = 0; form < found.length; form++) {
    const counts = found[form] as Uint32Array;
    if (counts[at] || counts[at + 1] || counts[at + 2]) return true;
  }
  return false;
}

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

  /** The rows that this search may see, and that have a count in any of `found`. */
  private rowsWith(segment: Segment, found: Uint32Array[]): number[] {
    if (!found.length) return [];
    const { rows } = segment;
    const matching: number[] = [];
    let row = 0;
    for (const { from, to, skipsCopied } of this.bySegment.get(segment) ?? [])
      for (; row < rows.count && rows.documentOf(row) < to; row++)
        if (isInRow(found, row) && rows.documentOf(row) >= from && rows.isVisible(row, this.searcher, skipsCopied))
          matching.push(row);
    return matching;
  }

  /** For each segment that has the term, how well its documents show it. */
  evidenceOf({ forms }: Term, kinds?: Kind[]): Map<Segment, Evidence> {
    const bySegment = new Map<Segment, Evidence>();
    const isWanted = KINDS.map((kind) => !kinds || kinds.includes(kind));
    for (const segment of this.bySegment.keys()) {
      const found = forms.flatMap((form) => {
        const counts = segment.countsOf(form);
        return counts ? { counts, weight: form.weight } : [];
      });
      if (!found.length) continue;
      const evidence = new Evidence(this.documentsIn(segment));
      const { rows } = segment;
      const counts = found.map((form) => form.counts);
      for (const row of this.rowsWith(segment, counts)) if (isWanted[rows.kindOf(row)]) evidence.add(rows, row, found);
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
        for (const row of this.rowsWith(segment, found)) {
          const number = segment.rows.documentOf(row);
          counts[number] = (counts[number] ?? 0) + 1;
        }
      };
      for (const pair of pairs) count(pair);
      // Its words such as "the" are slow to read, and only a document that has every pair can have it.
      if (verbatim && counts.includes(pairs.length)) count([verbatim]);
      bySegment.set(segment, counts);
    }
    return bySegment;
  }
}
