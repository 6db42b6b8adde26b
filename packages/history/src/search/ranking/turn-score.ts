import { sum } from '@vibe-replay/model';
import { type ParsedQuery, phrasesIn } from '../query.ts';
import type { TurnEvidence } from './turns.ts';
import { ROLE } from './weights.ts';

/** The strength at which a term gives half of what it can. */
const HALF_STRENGTH = 1.5;
/** The share of turns that is taken to have a word which was looked for only in the talk. */
const EVERYDAY_SHARE = 0.5;
/** What a turn's best step counts for, beside the whole turn. */
const STEP_WEIGHT = 0.7;
const EVERY_TERM_BONUS = 1.15;
/** For a turn whose request has all the words, if the question is what the user said. */
const REQUEST_BONUS = 2;
/** For each pair of words that a step has side by side, as the query does. */
const NEIGHBOUR_BONUS = 0.5;
/**
 * Added for a step that has the query word for word: so much for each word after the first, up to `most`.
 * It lifts a pasted error above talk about its words. Words such as "not" count twice, as keywords have none.
 */
const VERBATIM_SCORE = { perWord: 0.5, most: 2.5 };
/**
 * What makes a turn a hit, as shares of the query: most of it `anywhere`, or less of it in its `ownWords`, with one
 * `step` that shows it well. A `loneWord` needs more if the query has others that are nowhere in the history.
 */
const TELLING = { anywhere: 0.75, ownWords: 1 / 3, loneWord: 0.49, step: 0.15 };
/**
 * The score from which a hit shows that the history knows the subject: for a turn with only `some` of the query, and for
 * one with most of a `question`, whose words may just lie far apart in what it read.
 */
const CONVINCING = { some: 0.4, question: 0.15 };

const worth = (strength: number): number => strength / (strength + HALF_STRENGTH);

const bitsOf = (flags: boolean[]): number => sum(flags.map((isSet, index) => (isSet ? 1 << index : 0)));

export interface TurnScore {
  /** Its best step. */
  number: number;
  score: number;
  isConvincing: boolean;
  /** One bit for each term that it has, or may have in work that was not searched. */
  found: number;
  /** The same for the terms in its own words, not only in what it read, and for those in a result. */
  own: number;
  inResult: number;
}

/** Scores a turn by how well it shows each term, and by how few other turns have that term. */
export class TurnScorer {
  /** How much of the query each term is. They add up to 1. */
  private readonly shares: Float64Array;
  /** One bit for each term that every hit must have. */
  private readonly required: number;
  /** One bit for each term that was looked for only in the talk. Most turns have such a word in their work. */
  private readonly everyday: number;
  /** Whether some term is in no turn at all. */
  private readonly hasUnknown: boolean;
  private readonly verbatimScore: number;

  /** `evidence` is of each term, among `turnCount` turns. */
  constructor(
    private readonly query: ParsedQuery,
    evidence: TurnEvidence[],
    turnCount: number,
  ) {
    const counts = evidence.map(({ count, steps }) =>
      Math.max(count, steps.isTalkOnly ? EVERYDAY_SHARE * turnCount : 0),
    );
    const rarities = query.terms.map(({ weight }, term) => {
      // A word that is nowhere is as telling as the rarest, and no more.
      const count = counts[term] || 1;
      return weight * Math.log((Math.max(count, turnCount) + 1) / (count + 0.5));
    });
    this.shares = Float64Array.from(rarities, (rarity) => rarity / sum(rarities));
    const words = query.verbatim?.words.length ?? 0;
    const smallWords = words - query.terms.length;
    this.verbatimScore = Math.min(VERBATIM_SCORE.most, VERBATIM_SCORE.perWord * (words - 1 + smallWords));
    this.hasUnknown = counts.includes(0);
    this.required = bitsOf(query.terms.map(({ isRequired }) => isRequired));
    this.everyday = bitsOf(evidence.map(({ steps }) => steps.isTalkOnly));
  }

  private shareOf(bits: number): number {
    let total = 0;
    for (let term = 0; term < this.shares.length; term++) if (bits & (1 << term)) total += this.shares[term] ?? 0;
    return total;
  }

  private bestStep(
    evidence: TurnEvidence[],
    together: Uint8Array,
    from: number,
    to: number,
  ): { number: number; score: number } {
    const phrases = phrasesIn(this.query);
    let bestNumber = from;
    let bestScore = 0;
    for (let number = from; number < to; number++) {
      let plain = 0;
      for (let term = 0; term < evidence.length; term++)
        plain += (this.shares[term] ?? 0) * worth((evidence[term] as TurnEvidence).steps.strengths[number] ?? 0);
      const pairs = together[number] ?? 0;
      const isVerbatim = pairs > 0 && pairs === phrases;
      const score = plain * (1 + NEIGHBOUR_BONUS * pairs) + (isVerbatim ? this.verbatimScore : 0);
      if (score <= bestScore) continue;
      bestNumber = number;
      bestScore = score;
    }
    return { number: bestNumber, score: bestScore };
  }

  /**
   * Scores a turn, whose documents are numbered `from` up to `to`. Null if it is no hit.
   * `together` says how many of the query's pairs each document has, and one more for the query word for word.
   */
  score(evidence: TurnEvidence[], together: Uint8Array, turn: number, from: number, to: number): TurnScore | null {
    let found = 0;
    let own = 0;
    let inResult = 0;
    let asked = 0;
    for (let term = 0; term < evidence.length; term++) {
      const roles = (evidence[term] as TurnEvidence).roles[turn] ?? 0;
      if (roles) found |= 1 << term;
      if (roles & ~ROLE.read) own |= 1 << term;
      if (roles & ROLE.asked) asked |= 1 << term;
      if (roles & ROLE.result) inResult |= 1 << term;
    }
    if (!found || (found & this.required) !== this.required) return null;
    const hasMost = this.shareOf(found & ~this.everyday ? found | this.everyday : found) >= TELLING.anywhere;
    const isLone = (found & (found - 1)) === 0 && this.hasUnknown;
    if (!hasMost && this.shareOf(own) < (isLone ? TELLING.loneWord : TELLING.ownWords)) return null;
    const step = this.bestStep(evidence, together, from, to);
    if (!hasMost && step.score < TELLING.step) return null;
    let whole = 0;
    for (let term = 0; term < evidence.length; term++)
      whole += (this.shares[term] ?? 0) * worth((evidence[term] as TurnEvidence).strengthIn(turn));
    const hasEvery = found === (1 << evidence.length) - 1;
    const score = (whole + STEP_WEIGHT * step.score) * (hasEvery ? EVERY_TERM_BONUS : 1);
    const isConvincing = hasMost ? !this.query.isQuestion || score >= CONVINCING.question : score >= CONVINCING.some;
    const factor = this.query.wantsRequest ? 1 + REQUEST_BONUS * this.shareOf(asked) : 1;
    return { number: step.number, score: score * factor, isConvincing, found: found | this.everyday, own, inResult };
  }
}
