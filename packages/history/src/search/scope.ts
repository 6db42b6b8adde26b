import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import { repeatsAnother } from '../facts/copied.ts';
import type { Kind, Searcher } from './documents.ts';
import type { Term } from './query.ts';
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

  /** For each segment, how many of these expressions each document matches. */
  phraseCounts(expressions: string[]): Map<string, Map<number, number>> {
    const bySegment = new Map<string, Map<number, number>>();
    for (const segment of this.bySegment.keys()) {
      const counts = new Map<number, number>();
      for (const expression of expressions) {
        for (const number of this.read(segment, (query) => numbersMatching(query, expression, this.searcher)))
          counts.set(number, (counts.get(number) ?? 0) + 1);
      }
      bySegment.set(segment, counts);
    }
    return bySegment;
  }
}
