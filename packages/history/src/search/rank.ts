import type { Listing } from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import type { ParsedQuery, Term } from './query.ts';
import type { Match, Scope, Turn } from './scope.ts';
import { type StepEvidence, TurnScorer } from './turn-score.ts';

const TOGETHER_BONUS = 1.5;
/** For a turn whose words a later result of its session takes up again, and may have corrected. */
const SUPERSEDED = 0.8;
/** With fewer turns than this, reading every match is quick. */
const MANY_TURNS = 1000;

/** The step that a hit would open. */
export interface Candidate {
  listing: Listing;
  segment: string;
  number: number;
  /** The number of its turn's first document. */
  turnNumber: number;
  score: number;
  /** The terms that its turn lacks. */
  lacks?: Term[];
}

export interface Ranking {
  candidates: Candidate[];
  /** The score of a prompt from elsewhere, given its strength for each term. Zero if it is no hit. */
  scoreOfPrompt(strengths: number[]): number;
}

const candidateAt = ({ listing, segment, from }: Turn, number: number, score: number): Candidate => ({
  listing,
  segment,
  number,
  turnNumber: from,
  score,
});

/** The `keep` best matches of each session. */
export function rankSteps(matches: Match[], keep: number): Candidate[] {
  return [...grouped(matches, ({ turn }) => turn.listing).values()].flatMap((own) =>
    own
      .sort((a, b) => b.strength - a.strength)
      .slice(0, keep)
      .map(({ turn, number, strength }) => candidateAt(turn, number, strength)),
  );
}

interface Scored extends Candidate {
  /** One bit for each term that the turn has, and for each that its results have. */
  terms: number;
  termsInResult: number;
}

const bitsOf = (flags: unknown[]): number =>
  flags.reduce<number>((bits, flag, at) => (flag ? bits | (1 << at) : bits), 0);

/** The turns are one session's, in order. */
function preferLaterResults(turns: Scored[]): void {
  const later: number[] = [];
  for (const turn of turns.toReversed()) {
    if (later.some((bits) => (bits & turn.terms) === turn.terms)) turn.score *= SUPERSEDED;
    if (turn.termsInResult && !later.includes(turn.termsInResult)) later.push(turn.termsInResult);
  }
}

/**
 * A word that most turns have says little, and the longer words that start with it say less still. Finding those takes
 * most of the time, so a question to a large history does without them.
 */
function withoutLongerWordsIfCommon(term: Term, scope: Scope): Term {
  const [asTyped] = term.forms;
  if (!asTyped || !term.isOpen || scope.turns.length < MANY_TURNS || !scope.isInMostTurns(asTyped.phrase)) return term;
  return { ...term, forms: term.forms.filter(({ phrase }) => !phrase.endsWith('*"')) };
}

/** Every turn that has enough of the terms, at its best step. */
function rankTurns(scope: Scope, query: ParsedQuery): Ranking {
  const terms =
    query.terms.length > 1 ? query.terms.map((term) => withoutLongerWordsIfCommon(term, scope)) : query.terms;
  const byTerm = terms.map((term) => grouped(scope.matches(term), ({ turn }) => turn));
  const scorer = new TurnScorer(
    query,
    byTerm.map(({ size }) => size),
    scope.turns.length,
  );
  const together = scope.phraseCounts(query);
  const candidates: Scored[] = [];
  for (const turn of scope.turns) {
    const matches = byTerm.map((turns) => turns.get(turn) ?? []);
    const best = scorer.score(matches, turn.to - turn.from, together.get(turn.segment));
    if (!best) continue;
    candidates.push({
      ...candidateAt(turn, best.number, best.score),
      // The turn may have a longer word that was not looked for.
      lacks: query.terms.filter((term, at) => term === terms[at] && !matches[at]?.length),
      terms: bitsOf(matches.map((own) => own.some(({ role }) => role !== 'read'))),
      termsInResult: bitsOf(matches.map((own) => own.some(({ role }) => role === 'result'))),
    });
  }
  for (const own of grouped(candidates, ({ listing }) => listing).values()) preferLaterResults(own);
  const asMatches = (strength: number): StepEvidence[] => (strength ? [{ number: 0, role: 'asked', strength }] : []);
  return { candidates, scoreOfPrompt: (strengths) => scorer.score(strengths.map(asMatches), 1)?.score ?? 0 };
}

/** One word, name or phrase is looked up in steps. Several are a question, which a turn answers. */
export function rank(scope: Scope, query: ParsedQuery, isByTurn: boolean, keep: number): Ranking {
  const [term] = query.terms;
  if (!term || isByTurn) return rankTurns(scope, query);
  const matches = scope.matches(term);
  const adjacent = scope.phraseCounts(query);
  for (const match of matches)
    if (adjacent.get(match.turn.segment)?.has(match.number)) match.strength *= TOGETHER_BONUS;
  return { candidates: rankSteps(matches, keep), scoreOfPrompt: ([strength = 0]) => strength };
}
