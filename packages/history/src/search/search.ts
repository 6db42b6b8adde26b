import { applyFilters, findLoosePrompts, type Listing, type LoosePrompt } from '@vibe-replay/discovery';
import { plainText } from '@vibe-replay/model';
import { promptHash } from '../facts/digest.ts';
import type { HistoryFilters, Library } from '../library.ts';
import { type Kind, WEIGHTS } from './documents.ts';
import { type Excerpt, excerptOf, matchesIn } from './excerpt.ts';
import { mendingIndex } from './mend.ts';
import { type ParsedQuery, PREFIX_WEIGHT, parseQuery } from './query.ts';
import { type Candidate, Ranking } from './rank.ts';
import { DamagedSegment, documentsAt, type ReadSegment, withSegments } from './segment.ts';

export type Hit = { kind: Kind; time: string | null; score: number; excerpt: Excerpt } & (
  | { listing: Listing; step: string; prompt?: undefined }
  /** A prompt that survives only in an assistant's input history. */
  | { listing?: undefined; step: null; prompt: LoosePrompt }
);

export interface SearchOptions extends HistoryFilters {
  /** Searches only these, which the filters then do not narrow, and no input history. */
  listings?: Listing[];
  kinds?: Kind[];
  /** The most hits from any one session. By default a few, unless that leaves room. */
  perSession?: number;
}

const DEFAULT_HITS = 20;
const USUAL_PER_SESSION = 3;
/** A step that has only some of the words ranks below the steps that have all. */
const SCATTERED = 1e-3;

const bestFirst = (a: Candidate, b: Candidate): number =>
  b.score - a.score ||
  Number((a.listing.updatedAt ?? '') < (b.listing.updatedAt ?? '')) -
    Number((a.listing.updatedAt ?? '') > (b.listing.updatedAt ?? '')) ||
  a.number - b.number;

/** One long session must not crowd out the others, so its further hits wait their turn. */
function inTurn(candidates: Candidate[], perSession: number | undefined): Candidate[] {
  const taken = new Map<Listing, number>();
  const first: Candidate[] = [];
  const later: Candidate[] = [];
  for (const candidate of candidates.sort(bestFirst)) {
    const count = taken.get(candidate.listing) ?? 0;
    taken.set(candidate.listing, count + 1);
    (count < (perSession ?? USUAL_PER_SESSION) ? first : later).push(candidate);
  }
  return perSession ? first : first.concat(later);
}

function sessionHits(
  read: ReadSegment,
  ranking: Ranking,
  query: ParsedQuery,
  options: SearchOptions,
  limit: number,
): Hit[] {
  const candidates = ranking.steps(read, (options.perSession ?? limit) + 1);
  if (candidates.length < limit && query.terms.length > 1) {
    const found = new Set(candidates.map(({ listing }) => listing));
    for (const each of ranking.sessions(read))
      if (!found.has(each.listing)) candidates.push({ ...each, score: each.score * SCATTERED });
  }
  const hits: Hit[] = [];
  const seen = new Set<string>();
  const shown = new Map<string, { at: number; order: string }>();
  for (const { listing, segment, number, score } of inTurn(candidates, options.perSession)) {
    if (hits.length >= limit) break;
    const [document] = read(segment, (sql) => documentsAt(sql, number, number + 1));
    if (!document) throw new DamagedSegment(segment);
    const { step, time, kind, identity, inFork } = document;
    // A title stands at the first step, which can be a hit already.
    if (seen.has(`${listing.id} ${step}`)) continue;
    seen.add(`${listing.id} ${step}`);
    const excerpt = excerptOf(document.texts.join('\n'), query.terms);
    // A step that forks share is one hit, which goes to the original as it does in the statistics.
    const key = `${identity ?? listing.id} ${excerpt.text}`;
    const order = `${Number(!!inFork)} ${listing.updatedAt}`;
    const twin = shown.get(key);
    if (twin && twin.order <= order) continue;
    const at = twin?.at ?? hits.length;
    shown.set(key, { at, order });
    hits[at] = { listing, step, time, kind, score: hits[at]?.score ?? score, excerpt };
  }
  return hits;
}

async function looseHits(
  library: Library,
  ranking: Ranking,
  query: ParsedQuery,
  options: SearchOptions,
  limit: number,
): Promise<Hit[]> {
  const ids = new Set(library.listings.map(({ id }) => id));
  const all = applyFilters(
    await findLoosePrompts(library.host, options.source),
    { ...options, limit: undefined },
    library.host,
  );
  const scored = new Map<string, { prompt: LoosePrompt; score: number }>();
  for (const prompt of all.filter(({ sessionId }) => !ids.has(sessionId ?? ''))) {
    const text = plainText(prompt.text).normalize('NFKC');
    const scores = query.terms.map((term) => {
      const matches = matchesIn(text, [term]);
      const weight = matches.some(({ isWhole }) => isWhole) ? 1 : PREFIX_WEIGHT;
      return weight * ranking.scoreOf(term, matches.length, text.length);
    });
    if (scores.every(Boolean))
      scored.set(prompt.text, { prompt, score: WEIGHTS.prompt * scores.reduce((a, b) => a + b) });
  }
  // Most histories do not name the session, so only a prompt's text can tell whether it still has one.
  const isUnnamed = [...scored.values()].some(({ prompt }) => !prompt.sessionId);
  const digests = isUnnamed ? await library.facts('digest', library.listings) : new Map();
  const kept = new Set([...digests.values()].flatMap(({ promptHashes }) => promptHashes));
  return [...scored.values()]
    .filter(({ prompt }) => prompt.sessionId || !kept.has(promptHash(prompt.text)))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ prompt, score }) => ({
      prompt,
      step: null,
      kind: 'prompt',
      time: prompt.updatedAt,
      score,
      excerpt: excerptOf(plainText(prompt.text), query.terms),
    }));
}

/** The best steps for a query, best first. `limit` counts hits. */
export async function search(library: Library, text: string, options: SearchOptions = {}): Promise<Hit[]> {
  const query = parseQuery(text);
  const { limit = DEFAULT_HITS } = options;
  const listings = options.listings ?? (await library.select({ ...options, limit: undefined }, true));
  if (!query.terms.length) return [];
  return mendingIndex(
    () => library.index(listings),
    async (list) => {
      const ranking = new Ranking(list, listings, query, options.kinds);
      const hits = await withSegments(list.folder, ranking.segments, (read) =>
        sessionHits(read, ranking, query, options, limit),
      );
      const isNarrowed =
        options.listings || options.file || options.topic || options.kinds?.includes('prompt') === false;
      const loose = isNarrowed ? [] : await looseHits(library, ranking, query, options, limit);
      return [...hits, ...loose].sort((a, b) => b.score - a.score).slice(0, limit);
    },
  );
}
