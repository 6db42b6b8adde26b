import type { ParsedQuery } from './query.ts';
import type { Evidence } from './weights.ts';

export type StepEvidence = Evidence & { number: number };

/** The strength at which a term gives half of what it can. */
const HALF_STRENGTH = 1.5;
/** A turn of many more steps than this has most words somewhere, so they count for less. */
const USUAL_STEPS = 10;
/** What a turn's best step counts for, beside the whole turn. */
const STEP_WEIGHT = 0.7;
const EVERY_TERM_BONUS = 1.15;
/** For each pair of words that a step has side by side, as the query does. */
const NEIGHBOUR_BONUS = 0.5;
/** Added for a step that has the query word for word. It lifts a pasted error above talk about one of its words. */
const VERBATIM_SCORE = 0.5;
/**
 * What makes a turn a hit, as shares of the query: most of it `anywhere`, or less of it in its `ownWords`, with one
 * `step` that shows it well. A `loneWord` needs more if the query has others that are nowhere in the history.
 */
const TELLING = { anywhere: 0.75, ownWords: 1 / 3, loneWord: 0.49, step: 0.15 };

const worth = (strength: number): number => strength / (strength + HALF_STRENGTH);

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

function strengthInTurn(matches: Evidence[], steps: number): number {
  const damping = Math.max(1, steps / USUAL_STEPS);
  let best = 0;
  let all = 0;
  for (const { role, strength } of matches) {
    // A long turn's request and result also cover more ground, though far less so than its work.
    const damped = strength / (role === 'asked' || role === 'result' ? damping ** 0.25 : damping);
    best = Math.max(best, damped);
    all += damped;
  }
  // However many they are, the other steps add less than the best one gives.
  return best && best * (2 - best / all);
}

/** Scores a turn by how well it shows each term, and by how few other turns have that term. */
export class TurnScorer {
  /** How much of the query each term is. They add up to 1. */
  private readonly shares: number[];

  /** `counts` says how many of the `turnCount` turns have each term. */
  constructor(
    private readonly query: ParsedQuery,
    private readonly counts: number[],
    turnCount: number,
  ) {
    const rarities = query.terms.map(({ weight }, term) => {
      // A word that is nowhere is as telling as the rarest, and no more.
      const count = counts[term] || 1;
      return weight * Math.log((Math.max(count, turnCount) + 1) / (count + 0.5));
    });
    this.shares = rarities.map((rarity) => rarity / sum(rarities));
  }

  private shareWhere(matches: Evidence[][], isCounted: (own: Evidence[]) => boolean): number {
    return matches.reduce((total, own, term) => total + (isCounted(own) ? (this.shares[term] ?? 0) : 0), 0);
  }

  private bestStep(matches: StepEvidence[][], together?: Map<number, number>): { number: number; score: number } {
    const scores = new Map<number, number>();
    for (const [term, own] of matches.entries()) {
      for (const { number, strength } of own)
        scores.set(number, (scores.get(number) ?? 0) + (this.shares[term] ?? 0) * worth(strength));
    }
    const phrases = this.query.pairs.length + (this.query.verbatim ? 1 : 0);
    let best = { number: 0, score: 0 };
    for (const [number, plain] of scores) {
      const pairs = together?.get(number) ?? 0;
      const isVerbatim = pairs > 0 && pairs === phrases;
      const score = plain * (1 + NEIGHBOUR_BONUS * pairs) + (isVerbatim ? VERBATIM_SCORE : 0);
      if (score > best.score) best = { number, score };
    }
    return best;
  }

  /**
   * A turn's score and best step, from its matches for each term. Null if it is no hit.
   * `together` says how many of the query's pairs each step has, and one more for the query word for word.
   */
  score(
    matches: StepEvidence[][],
    steps: number,
    together?: Map<number, number>,
  ): { number: number; score: number } | null {
    const found = matches.filter((own) => own.length).length;
    if (!found || this.query.terms.some(({ isRequired }, term) => isRequired && !matches[term]?.length)) return null;
    const hasMost = this.shareWhere(matches, (own) => own.length > 0) >= TELLING.anywhere;
    const ownShare = this.shareWhere(matches, (own) => own.some(({ role }) => role !== 'read'));
    const isLone = found === 1 && this.counts.includes(0);
    if (!hasMost && ownShare < (isLone ? TELLING.loneWord : TELLING.ownWords)) return null;
    const step = this.bestStep(matches, together);
    if (!hasMost && step.score < TELLING.step) return null;
    const whole = sum(matches.map((own, term) => (this.shares[term] ?? 0) * worth(strengthInTurn(own, steps))));
    const score = (whole + STEP_WEIGHT * step.score) * (found === matches.length ? EVERY_TERM_BONUS : 1);
    return { number: step.number, score };
  }
}
