import { applyFilters, findLoosePrompts, type Listing, type LoosePrompt, sessionKey } from '@vibe-replay/discovery';
import { lastUpTo, plainText } from '@vibe-replay/model';
import { promptHash } from '../hash.ts';
import type { HistoryFilters, Library } from '../library.ts';
import { type Kind, type Searcher, textsFor } from './documents.ts';
import { type Excerpt, excerptOf, excerptOfProse, matchesIn } from './excerpt.ts';
import { type ParsedQuery, PREFIX_WEIGHT, parseQuery, splitIntoWords, type Term } from './query.ts';
import { type Candidate, type Ranking, rank } from './ranking/rank.ts';
import { Scope } from './ranking/scope.ts';
import { promptStrength } from './ranking/weights.ts';
import { mendingIndex } from './store/mend.ts';
import type { SegmentList } from './store/segment-list.ts';
import type { TurnSummary } from './turn-summary.ts';

/** `asked` and `concluded` are masked for every searcher. */
type Found = Pick<TurnSummary, 'asked' | 'concluded'> & {
  kind: Kind;
  time: string | null;
  score: number;
  excerpt: Excerpt;
  /** The telling words of the query that it lacks. */
  missing: string[];
};

export type SessionHit = Found & { listing: Listing; step: string; prompt?: undefined };
/** A prompt that survives only in an assistant's input history. */
type LooseHit = Found & { listing?: undefined; step: null; prompt: LoosePrompt };
export type Hit = SessionHit | LooseHit;

export interface SearchOptions extends HistoryFilters {
  /** Searches only these, which the filters then do not narrow, and no input history. */
  listings?: Listing[];
}

interface Search {
  query: ParsedQuery;
  searcher: Searcher;
  limit: number;
  /** Whether a single word, too, gives each turn once. */
  isByTurn: boolean;
}

const DEFAULT_HITS = 20;
const USUAL_PER_SESSION = 3;
const SORTED_FIRST = 300;
const PROSE: Kind[] = ['prompt', 'title', 'reply', 'thinking'];

const namesOf = (terms: Term[]): string[] => terms.filter(({ weight }) => weight === 1).map(({ text }) => text);

const bestFirst = (a: Candidate, b: Candidate): number =>
  b.score - a.score ||
  Number((a.listing.updatedAt ?? '') < (b.listing.updatedAt ?? '')) -
    Number((a.listing.updatedAt ?? '') > (b.listing.updatedAt ?? '')) ||
  a.number - b.number;

/** A common word gives thousands, of which the first few are nearly always enough. So those are sorted by themselves. */
function* inOrder(candidates: Candidate[]): Generator<Candidate> {
  const scores = new Float64Array(candidates.map(({ score }) => score)).sort();
  const least = scores.at(-SORTED_FIRST) ?? 0;
  yield* candidates.filter(({ score }) => score >= least).sort(bestFirst);
  yield* candidates.filter(({ score }) => score < least).sort(bestFirst);
}

/** One long session must not crowd out the others, so its further steps wait. */
function* withFairShares(candidates: Iterable<Candidate>): Generator<Candidate> {
  const taken = new Map<Listing, number>();
  const later: Candidate[] = [];
  for (const candidate of candidates) {
    const count = taken.get(candidate.listing) ?? 0;
    taken.set(candidate.listing, count + 1);
    if (count < USUAL_PER_SESSION) yield candidate;
    else later.push(candidate);
  }
  yield* later;
}

function sessionHits(candidates: Candidate[], { query, searcher, limit, isByTurn }: Search): SessionHit[] {
  const hits: SessionHit[] = [];
  const seen = new Set<string>();
  const shown = new Map<string, { at: number; order: string }>();
  const ordered = isByTurn ? inOrder(candidates) : withFairShares(inOrder(candidates));
  for (const { listing, segment, number, score, found } of ordered) {
    if (hits.length >= limit) break;
    const document = segment.document(number);
    const { step, time, kind, identity, inFork } = document;
    const { turnStarts } = segment;
    const turnStart = turnStarts[lastUpTo(turnStarts, number, Number)] ?? number;
    const opening = turnStart === number ? document : segment.document(turnStart);
    const { step: turnStep = step, asked = null, concluded = null } = opening.turn ?? {};
    // A title and a commit's subject share their step with another document, and a long turn spans segments.
    const place = `${sessionKey(listing)} ${isByTurn ? turnStep : step}`;
    if (seen.has(place)) continue;
    seen.add(place);
    const text = textsFor(searcher, document).join('\n');
    const excerpt = (PROSE.includes(kind) ? excerptOfProse : excerptOf)(text, query);
    // A step or turn that forks share is one hit, which goes to the original as it does in the statistics.
    const keys = [`${identity ?? listing.id} ${excerpt.text}`];
    if (isByTurn && concluded) keys.push(`turn ${opening.identity ?? listing.id} ${concluded.text}`);
    const order = `${Number(!!inFork)} ${listing.updatedAt}`;
    const twin = keys.map((key) => shown.get(key)).find(Boolean);
    if (twin && twin.order <= order) continue;
    const at = twin?.at ?? hits.length;
    for (const key of keys) shown.set(key, { at, order });
    const missing = namesOf(query.terms.filter((_, term) => !(found & (1 << term))));
    hits[at] = { listing, step, time, kind, score: hits[at]?.score ?? score, excerpt, missing, asked, concluded };
  }
  return hits;
}

function inSessions(
  list: SegmentList,
  listings: Listing[],
  search: Search,
): Promise<{ hits: SessionHit[]; ranking: Ranking }> {
  return Scope.use(list, listings, search.searcher, (scope) => {
    const ranking = rank(scope, search.query, search.isByTurn, search.limit + 1);
    return { hits: sessionHits(ranking.candidates, search), ranking };
  });
}

async function looseHits(
  library: Library,
  ranking: Ranking,
  { query, limit }: Search,
  options: SearchOptions,
): Promise<LooseHit[]> {
  const ids = new Set(library.listings.map(({ id }) => id));
  const all = applyFilters(
    await findLoosePrompts(library.host, options.source),
    { ...options, limit: undefined },
    library.host,
  );
  const scored = new Map<string, { prompt: LoosePrompt; score: number; missing: string[] }>();
  for (const prompt of all.filter(({ sessionId }) => !ids.has(sessionId ?? ''))) {
    const text = plainText(prompt.text).normalize('NFKC');
    const strengths = query.terms.map((term) => {
      const matches = matchesIn(text, [term]);
      const weight = matches.some(({ isWhole }) => isWhole) ? 1 : PREFIX_WEIGHT;
      return weight * promptStrength(matches.length, text.length);
    });
    const score = ranking.scoreOfPrompt(strengths);
    if (score)
      scored.set(prompt.text, { prompt, score, missing: namesOf(query.terms.filter((_, term) => !strengths[term])) });
  }
  // Most histories do not name the session, so only a prompt's text can tell whether it still has one.
  const isUnnamed = [...scored.values()].some(({ prompt }) => !prompt.sessionId);
  const digests = isUnnamed ? await library.facts('digest', library.listings) : new Map();
  const kept = new Set([...digests.values()].flatMap(({ promptHashes }) => promptHashes));
  return [...scored.values()]
    .filter(({ prompt }) => prompt.sessionId || !kept.has(promptHash(prompt.text)))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ prompt, score, missing }) => ({
      prompt,
      missing,
      step: null,
      asked: null,
      concluded: null,
      kind: 'prompt',
      time: prompt.updatedAt,
      score,
      excerpt: excerptOfProse(plainText(prompt.text), query),
    }));
}

/** A sentence without spaces is first taken for a phrase, and then for a question. */
async function asTypedOrSplit<Result extends Hit>(
  text: string,
  find: (query: ParsedQuery) => Promise<Result[]>,
): Promise<Result[]> {
  for (const each of new Set([text, splitIntoWords(text)])) {
    const query = parseQuery(each);
    const hits = query.terms.length ? await find(query) : [];
    if (hits.length) return hits.sort((a, b) => b.score - a.score);
  }
  return [];
}

/** The best hits for the owner of the sessions, best first. `limit` counts hits. */
export async function search(library: Library, text: string, options: SearchOptions = {}): Promise<Hit[]> {
  const { limit = DEFAULT_HITS } = options;
  const listings = options.listings ?? (await library.select({ ...options, limit: undefined }, true));
  const isNarrowed = options.listings || options.file || options.topic;
  const found = await asTypedOrSplit(text, (query) =>
    mendingIndex(
      () => library.index(listings),
      async (list) => {
        const wanted: Search = { query, searcher: 'owner', limit, isByTurn: query.terms.length > 1 };
        const { hits, ranking } = await inSessions(list, listings, wanted);
        return [...hits, ...(isNarrowed ? [] : await looseHits(library, ranking, wanted, options))];
      },
    ),
  );
  return found.slice(0, limit);
}

/** The best turns for a model, best first. Only masked text is searched and quoted. */
export function recall(
  indexed: (listings: Listing[]) => Promise<SegmentList>,
  listings: Listing[],
  question: string,
  limit: number,
): Promise<SessionHit[]> {
  return asTypedOrSplit(question, (query) =>
    mendingIndex(
      () => indexed(listings),
      async (list) => (await inSessions(list, listings, { query, searcher: 'model', limit, isByTurn: true })).hits,
    ),
  );
}

/** The telling words of the query that no hit has. */
export const missingFromAll = (hits: Hit[]): string[] =>
  hits[0]?.missing.filter((word) => hits.every(({ missing }) => missing.includes(word))) ?? [];

/** Why a query found nothing, if the cause lies in the query. */
export const whyNothing = (text: string): string | null =>
  !parseQuery(text).terms.length && parseQuery(text).verbatim
    ? 'Its words are too common. Add a telling one, or quote them as a phrase.'
    : null;
