import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import { repeatsAnother } from '../facts/copied.ts';
import type { Kind, Searcher } from './documents.ts';
import type { ParsedQuery, Term } from './query.ts';
import { eachRow, numbersMatching, type ReadSegment, turnStarts } from './store/segment.ts';
import type { SegmentList, Span } from './store/segment-list.ts';
import { type Evidence, evidenceOf } from './weights.ts';

/** The documents numbered `from` up to `to` in a segment. */
export interface Turn {
  listing: Listing;
  segment: string;
  from: number;
  to: number;
  skipsCopied: boolean;
}

/** A document that has a term. */
export interface Match extends Evidence {
  turn: Turn;
  number: number;
}

export const spansOf = (list: SegmentList, listing: Listing): Span[] => list.sessions[sessionKey(listing)]?.spans ?? [];

/** The part of the index that one search may see: some sessions, without what they copied from each other. */
export class Scope {
  /** Those of one session are in order. */
  readonly turns: Turn[] = [];
  private readonly bySegment: Map<string, Turn[]>;

  constructor(
    list: SegmentList,
    listings: Listing[],
    private readonly read: ReadSegment,
    private readonly searcher: Searcher,
  ) {
    const ids = new Set(listings.map(({ id }) => id));
    const startsBySegment = new Map<string, number[]>();
    for (const listing of listings) {
      const skipsCopied = repeatsAnother(listing, ids);
      for (const { segment, from, to } of spansOf(list, listing)) {
        const starts = startsBySegment.get(segment) ?? read(segment, turnStarts);
        startsBySegment.set(segment, starts);
        for (let at = starts.indexOf(from); (starts[at] ?? to) < to; at++)
          this.turns.push({ listing, segment, from: starts[at] ?? from, to: starts[at + 1] ?? to, skipsCopied });
      }
    }
    this.bySegment = grouped(this.turns, ({ segment }) => segment);
    for (const turns of this.bySegment.values()) turns.sort((a, b) => a.from - b.from);
  }

  /** The matches of one turn follow each other, in order. */
  matches(term: Term, kinds?: Kind[]): Match[] {
    const expression = term.forms.map(({ phrase }) => phrase).join(' OR ');
    const matches: Match[] = [];
    for (const [segment, turns] of this.bySegment) {
      let next = 0;
      this.read(segment, (query) =>
        eachRow(query, expression, this.searcher, (row) => {
          const { number } = row;
          while ((turns[next]?.to ?? Number.POSITIVE_INFINITY) <= number) next++;
          const turn = turns[next];
          if (!turn || number < turn.from || (row.isCopied && turn.skipsCopied)) return;
          if (kinds?.includes(row.kind) === false) return;
          const { strength, role } = evidenceOf(row, term);
          matches.push({ turn, number, strength, role });
        }),
      );
    }
    return matches;
  }

  /** Whether over half of the turns have this phrase. It costs a fraction of `matches`, and stops once it knows. */
  isInMostTurns(phrase: string): boolean {
    const half = this.turns.length / 2;
    let having = 0;
    let lacking = 0;
    for (const [segment, turns] of this.bySegment) {
      if (having > half || lacking >= half) break;
      const numbers = this.read(segment, (query) => numbersMatching(query, phrase, this.searcher));
      let next = 0;
      for (const { from, to } of turns) {
        while ((numbers[next] ?? to) < from) next++;
        if ((numbers[next] ?? to) < to) having++;
        else lacking++;
      }
    }
    return having > half;
  }

  /** For each segment, how many of the query's pairs each document has, and one more for the query word for word. */
  phraseCounts({ pairs, verbatim }: ParsedQuery): Map<string, Map<number, number>> {
    const bySegment = new Map<string, Map<number, number>>();
    for (const segment of this.bySegment.keys()) {
      const counts = new Map<number, number>();
      const count = (expression: string): void => {
        for (const number of this.read(segment, (query) => numbersMatching(query, expression, this.searcher)))
          counts.set(number, (counts.get(number) ?? 0) + 1);
      };
      for (const pair of pairs) count(pair);
      // Its words such as "the" are slow to read, and only a document that has every pair can have it.
      if (verbatim && (!pairs.length || [...counts.values()].includes(pairs.length))) count(verbatim);
      bySegment.set(segment, counts);
    }
    return bySegment;
  }
}
