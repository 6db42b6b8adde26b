import type { Listing } from '@vibe-replay/discovery';
import { sum } from '@vibe-replay/model';
import { type Searcher, textsFor } from '../documents.ts';
import { matchesIn } from '../excerpt.ts';
import type { ParsedQuery } from '../query.ts';
import type { Segment } from '../store/segment.ts';
import { evidenceForBest } from './look-up.ts';
import type { Scope, Stretch } from './scope.ts';
import { phraseCounts } from './together.ts';
import { type TurnScore, TurnScorer } from './turn-score.ts';
import { TurnEvidence, Turns } from './turns.ts';
import { Evidence } from './weights.ts';

/** The factor for a step that has a lone term with its small words: "the cart", or "no such table", which goes first. */
const TOGETHER_BONUS = { twoWords: 1.5, more: 100 };
/** For a turn whose words a later result of its session takes up again, and may have corrected. */
const SUPERSEDED = 0.8;
const SHORT_LINE = 300;
const HITS_READ = 10;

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

/** A session's `keep` best steps for one term, best first. */
export function bestSteps(stretches: Stretch[], strengths: Float32Array, keep: number): Candidate[] {
  const best: Candidate[] = [];
  let toBeat = 0;
  for (const { listing, segment, from, to, base } of stretches) {
    for (let number = from; number < to; number++) {
      const score = strengths[base + number] ?? 0;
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

/** Takes one session's turns from the last to the first, and gives what each one's score is multiplied by. */
class LaterResults {
  /** The terms of each result so far, as bits. */
  private readonly results: number[] = [];

  factorOf({ own, inResult }: TurnScore): number {
    let factor = 1;
    for (const bits of this.results) if ((bits & own) === own) factor = SUPERSEDED;
    if (inResult && !this.results.includes(inResult)) this.results.push(inResult);
    return factor;
  }
}

/** Whether one of the best hits has all the terms on one short line. However long the log around it, that is no chance. */
function hasTellingLine(candidates: Candidate[], { terms }: ParsedQuery, searcher: Searcher): boolean {
  const hasEveryTerm = (line: string): boolean =>
    line.length <= SHORT_LINE && terms.every((term) => matchesIn(line, [term]).length > 0);
  return candidates
    .filter(({ found }) => found === (1 << terms.length) - 1)
    .sort((a, b) => b.score - a.score)
    .slice(0, HITS_READ)
    .some(({ segment, number }) =>
      textsFor(searcher, segment.document(number)).join('\n').split('\n').some(hasEveryTerm),
    );
}

/** Every turn that has enough of the terms, at its best step. None, unless one of them is convincing. */
function rankTurns(scope: Scope, query: ParsedQuery, keep: number): Ranking {
  const turns = Turns.in(scope.parts, scope.documents);
  const inSteps = evidenceForBest(scope, query.terms, keep);
  const together = phraseCounts(scope, query, inSteps);
  const evidence = inSteps.map((each) => new TurnEvidence(each, turns));
  const firstOf = ({ base, from }: Stretch): number => turns.of[base + from] ?? 0;
  const lastOf = ({ base, to }: Stretch): number => turns.of[base + to - 1] ?? 0;
  const searched = sum([...scope.sessions.values()].flat().map((each) => lastOf(each) - firstOf(each) + 1));
  const scorer = new TurnScorer(query, evidence, searched);
  const candidates: Candidate[] = [];
  let isAnswered = false;
  const addTurns = (stretch: Stretch, later: LaterResults): void => {
    const { listing, segment, base } = stretch;
    const first = firstOf(stretch);
    for (let at = lastOf(stretch); at >= first; at--) {
      const turn = scorer.score(evidence, together, at, turns.bounds[at] ?? 0, turns.bounds[at + 1] ?? 0);
      if (!turn) continue;
      if (turn.isConvincing) isAnswered = true;
      const score = turn.score * later.factorOf(turn);
      candidates.push({ listing, segment, number: turn.number - base, score, found: turn.found });
    }
  };
  for (const stretches of scope.sessions.values()) {
    const later = new LaterResults();
    for (const stretch of stretches.toReversed()) addTurns(stretch, later);
  }
  isAnswered ||= hasTellingLine(candidates, query, scope.searcher);
  const scoreOfPrompt = (strengths: number[]): number => {
    const own = strengths.map((strength) => new TurnEvidence(Evidence.ofPrompt(strength), new Turns([0, 1])));
    const prompt = scorer.score(own, new Uint8Array(1), 0, 0, 1);
    return prompt && (isAnswered || prompt.isConvincing) ? prompt.score : 0;
  };
  return { candidates: isAnswered ? candidates : [], scoreOfPrompt };
}

/** One word, name or phrase is looked up in steps. Several are a question, which a turn answers. */
export function rank(scope: Scope, query: ParsedQuery, isByTurn: boolean, keep: number): Ranking {
  if (isByTurn) return rankTurns(scope, query, keep);
  const evidence = evidenceForBest(scope, query.terms, keep);
  const { strengths } = evidence[0] as Evidence;
  const bonus = query.verbatim?.words.length === 2 ? TOGETHER_BONUS.twoWords : TOGETHER_BONUS.more;
  if (query.verbatim)
    phraseCounts(scope, query, evidence).forEach((count, number) => {
      if (count) strengths[number] = (strengths[number] ?? 0) * bonus;
    });
  const candidates = [...scope.sessions.values()].flatMap((own) => bestSteps(own, strengths, keep));
  return { candidates, scoreOfPrompt: ([strength = 0]) => strength };
}
