import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { repeatsAnother } from '../facts/copied.ts';
import { KINDS, type Kind, type Searcher } from './documents.ts';
import type { Form, ParsedQuery, Term } from './query.ts';
import { hiddenFrom, TEXTS_PER_ROW } from './store/rows.ts';
import { lastUpTo, type Phrase, type Segment, withSegments } from './store/segment.ts';
import type { SegmentList } from './store/segment-list.ts';
import { Tally } from './store/tally.ts';
import { Evidence } from './weights.ts';

/** A word is common if more documents than this have it, and more than this share of those that are searched. */
export const COMMON = { documents: 5000, share: 0.1 };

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

interface Part {
  base: number;
  stretches: Stretch[];
}

/** The part of the index that one search may see: some sessions, without what they copied from each other. */
export class Scope {
  readonly sessions = new Map<Listing, Stretch[]>();
  private readonly bySegment = new Map<Segment, Part>();
  private readonly tally = new Tally();
  /** Of all its segments, and of those the ones in its stretches. */
  private documents = 0;
  private searched = 0;

  private constructor(readonly searcher: Searcher) {}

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
      this.documents += segment.documentCount;
    }
    const stretch = { listing, segment, from, to, base: part.base, skipsCopied };
    part.stretches.push(stretch);
    this.searched += to - from;
    return stretch;
  }

  /** Where a stretch's turns start and, last, where it ends, in the scope's numbers. */
  turnsIn({ segment, from, to, base }: Stretch): number[] {
    const starts = segment.turnStarts;
    return [...starts.slice(lastUpTo(starts, from), lastUpTo(starts, to - 1) + 1), to].map((number) => base + number);
  }

  /** Adds what the tally has for a segment. */
  private weigh({ rows }: Segment, { base, stretches }: Part, evidence: Evidence): void {
    if (this.tally.isEmpty) return;
    for (const { from, to, skipsCopied } of stretches) {
      const hidden = hiddenFrom(this.searcher, skipsCopied);
      evidence.add(this.tally, rows, rows.firstOf(from), rows.firstOf(to), hidden, base);
    }
  }

  /**
   * Evidence for a common word, or null for any other term. Counting such a word and looking for the longer ones that
   * begin with it would take ten times as long as finding it, and it has hits enough without.
   */
  private ifCommon(forms: Form[], kinds: readonly Kind[], perSession: number): Evidence | null {
    if (this.searched <= COMMON.documents || forms.some(({ words }) => words.length > 1)) return null;
    const evidence = new Evidence(this.documents, kinds);
    const whole = forms.filter(({ isPrefix }) => !isPrefix);
    for (const [segment, part] of this.bySegment) {
      this.tally.spot(segment, whole);
      this.weigh(segment, part, evidence);
    }
    if (evidence.documents <= Math.max(COMMON.documents, COMMON.share * this.searched)) return null;
    const hasTooFew = ({ base, from, to }: Stretch): boolean =>
      !evidence.isInAtLeast(perSession, base + from, base + to);
    for (const [segment, part] of this.bySegment) {
      if (whole.length === forms.length || !part.stretches.some(hasTooFew)) continue;
      this.tally.spot(segment, forms);
      this.weigh(segment, part, evidence);
    }
    return evidence;
  }

  /** How well each document shows a term. However common that is, a session's first `perSession` are not missed. */
  evidenceOf({ forms }: Term, kinds: readonly Kind[] = KINDS, perSession = 0): Evidence {
    const common = this.ifCommon(forms, kinds, perSession);
    if (common) return common;
    const evidence = new Evidence(this.documents, kinds);
    for (const [segment, part] of this.bySegment) {
      this.tally.count(segment, forms);
      this.weigh(segment, part, evidence);
    }
    return evidence;
  }

  /** How many of the query's pairs each document has, and one more for the query word for word. */
  phraseCounts({ pairs, verbatim }: ParsedQuery): Uint8Array {
    const counts = new Uint8Array(this.documents);
    const hidden = hiddenFrom(this.searcher, false);
    for (const [segment, { base }] of this.bySegment) {
      const count = (forms: Phrase[]): void => {
        const rows = segment
          .textsWith(forms)
          .flat()
          .map((text) => Math.floor(text / TEXTS_PER_ROW));
        for (const row of new Set(rows)) {
          const number = base + segment.rows.documentOf(row);
          if (!segment.rows.isAnyOf(row, hidden)) counts[number] = (counts[number] ?? 0) + 1;
        }
      };
      for (const pair of pairs) count(pair);
      // Its words such as "the" are slow to read, and only a document that has every pair can have it.
      if (verbatim && counts.subarray(base, base + segment.documentCount).includes(pairs.length)) count([verbatim]);
    }
    return counts;
  }
}
