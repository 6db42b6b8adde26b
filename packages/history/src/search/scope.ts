import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { repeatsAnother } from '../facts/copied.ts';
import { KINDS, type Kind, type Searcher } from './documents.ts';
import type { ParsedQuery, Term } from './query.ts';
import { hiddenFrom, TEXTS_PER_ROW } from './store/rows.ts';
import { lastUpTo, type Phrase, type Segment, withSegments } from './store/segment.ts';
import type { SegmentList } from './store/segment-list.ts';
import { Tally } from './store/tally.ts';
import { Evidence } from './weights.ts';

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

/** The part of the index that one search may see: some sessions, without what they copied from each other. */
export class Scope {
  readonly sessions = new Map<Listing, Stretch[]>();
  private readonly bySegment = new Map<Segment, { base: number; stretches: Stretch[] }>();
  private readonly tally = new Tally();
  private documents = 0;

  private constructor(private readonly searcher: Searcher) {}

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
      const scope = new Scope(searcher);
      for (const [listing, own] of spans) {
        const skipsCopied = repeatsAnother(listing, ids);
        scope.sessions.set(
          listing,
          own.map(({ segment, from, to }) => scope.add(listing, segmentOf(segment), from, to, skipsCopied)),
        );
      }
      return work(scope);
    });
  }

  private add(listing: Listing, segment: Segment, from: number, to: number, skipsCopied: boolean): Stretch {
    let part = this.bySegment.get(segment);
    if (!part) {
      part = { base: this.documents, stretches: [] };
      this.bySegment.set(segment, part);
      this.documents += segment.outline.documents;
    }
    const stretch = { listing, segment, from, to, base: part.base, skipsCopied };
    part.stretches.push(stretch);
    return stretch;
  }

  /** Where a stretch's turns start and, last, where it ends, in the scope's numbers. */
  turnsIn({ segment, from, to, base }: Stretch): number[] {
    const starts = segment.outline.turnStarts;
    return [...starts.slice(lastUpTo(starts, from), lastUpTo(starts, to - 1) + 1), to].map((number) => base + number);
  }

  /** How well each document shows a term. */
  evidenceOf({ forms }: Term, kinds: readonly Kind[] = KINDS): Evidence {
    const evidence = new Evidence(this.documents, kinds);
    for (const [segment, { base, stretches }] of this.bySegment) {
      this.tally.clear(segment.outline.rows * TEXTS_PER_ROW);
      for (const form of forms) segment.count(form, form.weight, this.tally);
      if (this.tally.isEmpty) continue;
      const { rows } = segment;
      for (const { from, to, skipsCopied } of stretches) {
        const hidden = hiddenFrom(this.searcher, skipsCopied);
        evidence.add(this.tally, rows, rows.firstOf(from), rows.firstOf(to), hidden, base);
      }
    }
    return evidence;
  }

  /** How many of the query's pairs each document has, and one more for the query word for word. */
  phraseCounts({ pairs, verbatim }: ParsedQuery): Uint8Array {
    const counts = new Uint8Array(this.documents);
    const hidden = hiddenFrom(this.searcher, false);
    for (const [segment, { base }] of this.bySegment) {
      const count = (forms: Phrase[]): void => {
        const rows = forms.flatMap((form) => segment.textsWith(form)).map((text) => Math.floor(text / TEXTS_PER_ROW));
        for (const row of new Set(rows)) {
          const number = base + segment.rows.documentOf(row);
          if (!segment.rows.isAnyOf(row, hidden)) counts[number] = (counts[number] ?? 0) + 1;
        }
      };
      for (const pair of pairs) count(pair);
      // Its words such as "the" are slow to read, and only a document that has every pair can have it.
      if (verbatim && counts.subarray(base, base + segment.outline.documents).includes(pairs.length)) count([verbatim]);
    }
    return counts;
  }
}
