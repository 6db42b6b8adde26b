import { join } from 'node:path';
import { type Listing, LiveDatabase, type Query } from '@vibe-replay/discovery';
import { repeatsAnother } from '../facts/copied.ts';
import { keyOf } from '../shelf.ts';
import { type Kind, OUTPUT_WEIGHT, WEIGHTS } from './documents.ts';
import { expressionOf, type ParsedQuery, type Term } from './query.ts';
import { countMatches, eachMatch, type Match } from './segment.ts';
import type { SegmentList, Span } from './segment-list.ts';

const K1 = 1.2;
const B = 0.75;
/** For a match in what was said, in what came back, and in part of an identifier. */
const COLUMN_WEIGHTS = [1, OUTPUT_WEIGHT, OUTPUT_WEIGHT];
const TOGETHER_BONUS = 1.5;

export interface Candidate {
  listing: Listing;
  segment: string;
  number: number;
  score: number;
}

export class DamagedSegment extends Error {
  constructor(readonly segment: string) {
    super(`The index segment ${segment} cannot be read.`);
  }
}

/** BM25 over all segments as if they were one, for the documents of some sessions. */
export class Ranking {
  private readonly owners = new Map<string, (Span & { listing: Listing; skipsCopied: boolean })[]>();
  private readonly documents: number;
  private readonly averageLength: number;
  private readonly rarity = new Map<Term, number>();

  constructor(
    private readonly list: SegmentList,
    listings: Listing[],
    private readonly query: ParsedQuery,
    private readonly kinds?: Kind[],
  ) {
    const ids = new Set(listings.map(({ id }) => id));
    for (const listing of listings) {
      for (const span of list.sessions[keyOf(listing)]?.spans ?? []) {
        const owner = { ...span, listing, skipsCopied: repeatsAnother(listing, ids) };
        if (!this.owners.get(span.segment)?.push(owner)) this.owners.set(span.segment, [owner]);
      }
    }
    for (const owners of this.owners.values()) owners.sort((a, b) => a.from - b.from);
    const segments = [...this.owners.keys()].flatMap((name) => list.segments[name] ?? []);
    this.documents = segments.reduce((sum, { documents }) => sum + documents, 0);
    this.averageLength = segments.reduce((sum, { length }) => sum + length, 0) / this.documents || 1;
  }

  private async inEachSegment(work: (query: Query, segment: string) => void): Promise<void> {
    for (const segment of this.owners.keys()) {
      await LiveDatabase.use(join(this.list.folder, segment), 'linux', (database) =>
        database.read((query) => work(query, segment)),
      ).catch(() => {
        throw new DamagedSegment(segment);
      });
    }
  }

  scoreOf(term: Term, frequency: number, length: number): number {
    return (
      ((this.rarity.get(term) ?? 1) * frequency * (K1 + 1)) /
      (frequency + K1 * (1 - B + (B * length) / this.averageLength))
    );
  }

  private score(match: Match, terms: Term[]): number {
    let [phrase, score] = [0, 0];
    for (const term of terms) {
      let [frequency, best] = [0, 0];
      for (const { weight } of term.forms) {
        COLUMN_WEIGHTS.forEach((share, column) => {
          const count = match.count(phrase, column);
          frequency += count * weight;
          if (count) best = Math.max(best, share * weight);
        });
        phrase++;
      }
      // Outside the saturation, so that no amount of repetition in an output outweighs a prompt.
      score += best * this.scoreOf(term, frequency, match.length);
    }
    return score * WEIGHTS[match.kind];
  }

  private collect(query: Query, segment: string, terms: Term[], into: Candidate[]): void {
    const owners = this.owners.get(segment) ?? [];
    let next = 0;
    eachMatch(query, expressionOf(terms), (match) => {
      while ((owners[next]?.to ?? Number.POSITIVE_INFINITY) <= match.number) next++;
      const owner = owners[next];
      if (
        !owner ||
        match.number < owner.from ||
        (match.isCopied && owner.skipsCopied) ||
        this.kinds?.includes(match.kind) === false
      )
        return;
      into.push({ listing: owner.listing, segment, number: match.number, score: this.score(match, terms) });
    });
  }

  /** The steps that have every term. */
  async steps(): Promise<Candidate[]> {
    const { terms, together } = this.query;
    // A lone term's rarity scales every score alike.
    const counts = terms.map(() => 0);
    if (terms.length > 1) {
      await this.inEachSegment((query) => {
        for (const [index, term] of terms.entries())
          counts[index] = (counts[index] ?? 0) + countMatches(query, expressionOf([term]));
      });
      for (const [index, count] of counts.entries())
        this.rarity.set(terms[index] as Term, Math.log(1 + (this.documents - count + 0.5) / (count + 0.5)));
    }
    const candidates: Candidate[] = [];
    if (terms.length > 1 && counts.includes(0)) return candidates;
    await this.inEachSegment((query, segment) => {
      const start = candidates.length;
      this.collect(query, segment, terms, candidates);
      if (!together || candidates.length === start) return;
      const adjacent = new Set<number>();
      eachMatch(query, together, ({ number }) => adjacent.add(number));
      for (const candidate of candidates.slice(start))
        if (adjacent.has(candidate.number)) candidate.score *= TOGETHER_BONUS;
    });
    return candidates;
  }

  /** For each session that has every term somewhere, its best step. Call this after `steps`. */
  async sessions(): Promise<Candidate[]> {
    let best: Map<Listing, Candidate> | null = null;
    for (const term of this.query.terms.toSorted((a, b) => (this.rarity.get(b) ?? 0) - (this.rarity.get(a) ?? 0))) {
      if (best?.size === 0) break;
      const candidates: Candidate[] = [];
      await this.inEachSegment((query, segment) => this.collect(query, segment, [term], candidates));
      const next = new Map<Listing, Candidate>();
      for (const candidate of candidates) {
        const known = next.get(candidate.listing) ?? (best ? best.get(candidate.listing) : candidate);
        if (known) next.set(candidate.listing, known.score >= candidate.score ? known : candidate);
      }
      best = next;
    }
    return [...(best?.values() ?? [])];
  }
}
