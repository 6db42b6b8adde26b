import { type Listing, sessionKey } from '@vibe-replay/discovery';
import type { Query } from '@vibe-replay/platform';
import { repeatsAnother } from '../facts/copied.ts';
import { type Kind, OUTPUT_WEIGHT, WEIGHTS } from './documents.ts';
import { expressionOf, type ParsedQuery, type Term } from './query.ts';
import { countMatches, eachMatch, type Match, numbersMatching, type ReadSegment } from './segment.ts';
import type { SegmentList, Span } from './segment-list.ts';

const K1 = 1.2;
const B = 0.75;
/** For a match in what was said, in what came back, and in part of an identifier. */
const COLUMN_WEIGHTS = [1, OUTPUT_WEIGHT, OUTPUT_WEIGHT];
const TOGETHER_BONUS = 1.5;
const ENOUGH_MATCHES = 1000;

export interface Candidate {
  listing: Listing;
  segment: string;
  number: number;
  score: number;
}

type Owner = Pick<Span, 'from' | 'to'> & { listing: Listing; skipsCopied: boolean };

/** BM25 over all segments as if they were one, for the documents of some sessions. */
export class Ranking {
  private readonly owners = new Map<string, Owner[]>();
  private readonly sizes: { name: string; size: number }[];
  private readonly averageLength: number;
  private readonly rarity = new Map<Term, number>();
  readonly segments: string[];

  constructor(
    list: SegmentList,
    listings: Listing[],
    private readonly query: ParsedQuery,
    private readonly kinds?: Kind[],
  ) {
    const ids = new Set(listings.map(({ id }) => id));
    for (const listing of listings) {
      for (const { segment, from, to } of list.sessions[sessionKey(listing)]?.spans ?? []) {
        const owner = { from, to, listing, skipsCopied: repeatsAnother(listing, ids) };
        const owners = this.owners.get(segment) ?? [];
        owners.push(owner);
        this.owners.set(segment, owners);
      }
    }
    for (const owners of this.owners.values()) owners.sort((a, b) => a.from - b.from);
    this.segments = [...this.owners.keys()];
    this.sizes = this.segments
      .map((name) => ({ name, size: list.segments[name]?.documents ?? 0 }))
      .sort((a, b) => b.size - a.size);
    const length = this.segments.reduce((sum, name) => sum + (list.segments[name]?.length ?? 0), 0);
    this.averageLength = length / this.sizes.reduce((sum, { size }) => sum + size, 0) || 1;
  }

  scoreOf(term: Term, frequency: number, length: number): number {
    return (
      ((this.rarity.get(term) ?? 1) * frequency * (K1 + 1)) /
      (frequency + K1 * (1 - B + (B * length) / this.averageLength))
    );
  }

  private score(match: Match, terms: Term[]): number {
    let phrase = 0;
    let score = 0;
    for (const term of terms) {
      let frequency = 0;
      let best = 0;
      for (const { weight } of term.forms) {
        for (let column = 0; column < COLUMN_WEIGHTS.length; column++) {
          const count = match.count(phrase, column);
          frequency += count * weight;
          if (count) best = Math.max(best, (COLUMN_WEIGHTS[column] ?? 0) * weight);
        }
        phrase++;
      }
      // Weights apply after BM25 has capped repetition, so that no output outweighs a prompt by repeating a word.
      score += best * this.scoreOf(term, frequency, match.length);
    }
    return score * WEIGHTS[match.kind];
  }

  /** The `keep` best of each session's steps in one segment, best first. */
  private bestIn(query: Query, segment: string, terms: Term[], keep: number, together: string | null): Candidate[] {
    const owners = this.owners.get(segment) ?? [];
    const bests = owners.map((): Candidate[] => []);
    const adjacent = new Set(together ? numbersMatching(query, together) : []);
    let next = 0;
    eachMatch(query, expressionOf(terms), (match) => {
      const { number } = match;
      while ((owners[next]?.to ?? Number.POSITIVE_INFINITY) <= number) next++;
      const owner = owners[next];
      if (
        !owner ||
        number < owner.from ||
        (match.isCopied && owner.skipsCopied) ||
        this.kinds?.includes(match.kind) === false
      )
        return;
      const score = this.score(match, terms) * (adjacent.has(number) ? TOGETHER_BONUS : 1);
      const best = bests[next] as Candidate[];
      let place = best.length;
      while (place > 0 && (best[place - 1] as Candidate).score < score) place--;
      if (place < keep) best.splice(place, 0, { listing: owner.listing, segment, number, score });
      if (best.length > keep) best.pop();
    });
    return bests.flat();
  }

  private best(read: ReadSegment, terms: Term[], keep: number, together: string | null = null): Candidate[] {
    return this.segments.flatMap((segment) =>
      read(segment, (query) => this.bestIn(query, segment, terms, keep, together)),
    );
  }

  /** The steps that have every term, at least the `keep` best of each session. */
  steps(read: ReadSegment, keep: number): Candidate[] {
    const { terms, together } = this.query;
    // With one term, how rare it is would scale every score alike, so it is not counted.
    for (const term of terms.length > 1 ? terms : []) {
      let count = 0;
      let documents = 0;
      // So many matches tell well enough how common a word is.
      for (const { name, size } of this.sizes) {
        if (count > ENOUGH_MATCHES) break;
        count += read(name, (query) => countMatches(query, expressionOf([term])));
        documents += size;
      }
      if (!count) return [];
      this.rarity.set(term, Math.log(1 + (documents - count + 0.5) / (count + 0.5)));
    }
    return this.best(read, terms, keep, together);
  }

  /** For each session that has every term somewhere, its best step. Call this after `steps`. */
  sessions(read: ReadSegment): Candidate[] {
    let found: Map<Listing, Candidate> | null = null;
    for (const term of this.query.terms.toSorted((a, b) => (this.rarity.get(b) ?? 0) - (this.rarity.get(a) ?? 0))) {
      if (found?.size === 0) break;
      const next = new Map<Listing, Candidate>();
      for (const candidate of this.best(read, [term], 1)) {
        const known = next.get(candidate.listing) ?? (found ? found.get(candidate.listing) : candidate);
        if (known) next.set(candidate.listing, known.score >= candidate.score ? known : candidate);
      }
      found = next;
    }
    return [...(found?.values() ?? [])];
  }
}
