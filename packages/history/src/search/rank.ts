import type { Listing } from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import type { ParsedQuery } from './query.ts';
import type { Scope, Stretch } from './scope.ts';
import type { Segment } from './store/segment.ts';
import { TurnScorer } from './turn-score.ts';
import { Evidence } from './weights.ts';

const TOGETHER_BONUS = 1.5;
/** For a turn whose words a later result of its session takes up again, and may have corrected. */
const SUPERSEDED = 0.8;

/** The step that a hit would open. */
export interface Candidate {
  listing: Listing;
  segment: Segment;
  number: number;
  score: number;
  /** One bit for each term of the query that it, or its turn, has. */
  found: number;
}

export interface Ranking {
  candidates: Candidate[];
  /** The score of a prompt from elsewhere, given its strength for each term. Zero if it is no hit. */
  scoreOfPrompt(strengths: number[]): number;
}

/** A session's `keep` best steps for one term, best first. `together` says which have the query word for word. */
export function bestSteps(
  stretches: Stretch[],
  evidence: Map<Segment, Evidence>,
  keep: number,
  together?: Map<Segment, Uint8Array>,
): Candidate[] {
  const best: Candidate[] = [];
  let toBeat = 0;
  for (const { listing, segment, from, to } of stretches) {
    const strengths = evidence.get(segment)?.strengths;
    const phrases = together?.get(segment);
    for (let number = from; strengths && number < to; number++) {
      const score = (strengths[number] ?? 0) * (phrases?.[number] ? TOGETHER_BONUS : 1);
      if (score <= toBeat) continue;
      let at = best.length;
      for (; at > 0 && (best[at - 1] as Candidate).score < score; at--) best[at] = best[at - 1] as Candidate;
      best[at] = { listing, segment, number, score, found: 1 };
      if (best.length > keep) best.pop();
      if (best.length === keep) toBeat = best[keep - 1]?.score ?? 0;
    }
  }
  return best;
}

interface Scored extends Candidate {
  /** One bit for each term that the turn has in its own words, and for each that its results have. */
  own: number;
  inResult: number;
}

/** The turns are one session's, in order. */
function preferLaterResults(turns: Scored[]): void {
  const later: number[] = [];
  for (const turn of turns.toReversed()) {
    if (later.some((bits) => (bits & turn.own) === turn.own)) turn.score *= SUPERSEDED;
    if (turn.inResult && !later.includes(turn.inResult)) later.push(turn.inResult);
  }
}

/** Every turn that has enough of the terms, at its best step. None, unless one of them is convincing. */
function rankTurns(scope: Scope, query: ParsedQuery): Ranking {
  const turns = scope.turns();
  const byTerm = query.terms.map((term) => scope.evidenceOf(term));
  const counts = byTerm.map(
    (evidence) => turns.filter(({ segment, from, to }) => evidence.get(segment)?.isIn(from, to)).length,
  );
  const scorer = new TurnScorer(query, counts, turns.length);
  const together = scope.phraseCounts(query);
  const candidates: Scored[] = [];
  let isAnswered = false;
  for (const { listing, segment, from, to } of turns) {
    const evidence = byTerm.map((each) => each.get(segment));
    const best = scorer.score(evidence, from, to, together.get(segment));
    if (!best) continue;
    isAnswered ||= best.isConvincing;
    const { number, score, found, own, inResult } = best;
    candidates.push({ listing, segment, number, score, found, own, inResult });
  }
  for (const own of grouped(candidates, ({ listing }) => listing).values()) preferLaterResults(own);
  const scoreOfPrompt = (strengths: number[]): number => {
    const prompt = scorer.score(strengths.map(Evidence.ofPrompt), 0, 1);
    return prompt && (isAnswered || prompt.isConvincing) ? prompt.score : 0;
  };
  return { candidates: isAnswered ? candidates : [], scoreOfPrompt };
}

/** One word, name or phrase is looked up in steps. Several are a question, which a turn answers. */
export function rank(scope: Scope, query: ParsedQuery, isByTurn: boolean, keep: number): Ranking {
  const [term] = query.terms;
  if (!term || isByTurn) return rankTurns(scope, query);
  const evidence = scope.evidenceOf(term);
  const together = scope.phraseCounts(query);
  const candidates = [...scope.sessions.values()].flatMap((own) => bestSteps(own, evidence, keep, together));
  return { candidates, scoreOfPrompt: ([strength = 0]) => strength };
}
