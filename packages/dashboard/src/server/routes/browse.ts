import { setTimeout } from 'node:timers/promises';
import type { Listing } from '@vibe-replay/discovery';
import { type Digest, type Library, missingFromAll, search, TOPICS } from '@vibe-replay/history';
import { Hono } from 'hono';
import type { Choices, Found, Listed } from '../../api.ts';
import type { History } from '../history.ts';
import { entriesOfHits, entryOf } from './entries.ts';
import { filtersOf, oneOf, pageOf, type Query, selected } from './filters.ts';

const SESSIONS_PER_PAGE = 50;
const HITS_PER_PAGE = 40;
const MOST_HITS = 1000;
/** An index that is up to date is ready within this, which saves showing the list twice. */
const PATIENCE_MS = 400;

async function bestFirst(library: Library, listings: Listing[]): Promise<Listing[]> {
  const digests = await library.facts('digest', listings);
  const scoreOf = (listing: Listing): number => digests.get(listing)?.quality.score ?? -1;
  return listings.toSorted((a, b) => scoreOf(b) - scoreOf(a));
}

async function list(history: History, query: Query): Promise<Listed> {
  const filters = filtersOf(query, history.host);
  const wantedPage = pageOf(query);
  const isByQuality = oneOf(query, 'sort', ['newest', 'quality']) === 'quality';
  const needsIndex = isByQuality || filters.topic || filters.file || filters.day || filters.counted || filters.project;
  const indexed = await Promise.race([history.whenIndexed(), ...(needsIndex ? [] : [setTimeout(PATIENCE_MS)])]);
  const library = indexed ?? (await history.look()).library;
  const passing = await selected(library, filters);
  const page = Math.min(wantedPage, Math.ceil(passing.length / SESSIONS_PER_PAGE) || 1);
  const offset = (page - 1) * SESSIONS_PER_PAGE;
  const shown = (isByQuality ? await bestFirst(library, passing) : passing).slice(offset, offset + SESSIONS_PER_PAGE);
  const digests = history.indexing ? new Map<Listing, Digest>() : await library.facts('digest', shown);
  return {
    entries: shown.map((listing) => entryOf(listing, digests.get(listing))),
    total: passing.length,
    offset,
    page,
  };
}

/** A later page holds the earlier ones too. Each is grouped by itself, so that new hits come after those already read. */
async function find(history: History, query: Query): Promise<Found> {
  const filters = filtersOf(query, history.host);
  const limit = Math.min(MOST_HITS, pageOf(query) * HITS_PER_PAGE);
  const library = await history.whenIndexed();
  const listings = filters.day || filters.counted ? await selected(library, filters) : undefined;
  const found = await search(library, query.q ?? '', { ...filters, listings, limit: limit + 1 });
  const hits = found.slice(0, limit);
  const pages = Array.from({ length: Math.ceil(hits.length / HITS_PER_PAGE) }, (_, page) =>
    hits.slice(page * HITS_PER_PAGE, (page + 1) * HITS_PER_PAGE),
  );
  const digests = await library.facts('digest', [...new Set(hits.flatMap(({ listing }) => listing ?? []))]);
  return {
    entries: pages.flatMap((page) => entriesOfHits(page, digests)),
    hasMore: found.length > limit && limit < MOST_HITS,
    missing: missingFromAll(hits),
  };
}

async function choices(history: History): Promise<Choices> {
  const { library } = await history.look();
  const { listings, catalogue } = library;
  // Telling projects apart can mean reading sessions. The page asks again when the first index has done that.
  const projects = history.indexing ? [] : (await library.projects()).all;
  const sources = new Map(listings.map(({ source, assistant }) => [source, assistant]));
  return {
    projects: projects.map(({ name, sessions }) => ({ path: name, sessions: sessions.length })),
    sources: [...sources].map(([name, assistant]) => ({ name, assistant })),
    topics: TOPICS,
    places: catalogue.bySource.flatMap(({ places }) => places.map(({ path }) => path)),
    notices: history.notices,
  };
}

export const browseRoutes = (history: History): Hono =>
  new Hono()
    .get('/sessions', async (c) => c.json(await list(history, c.req.query())))
    .get('/search', async (c) => c.json(await find(history, c.req.query())))
    .get('/choices', async (c) => c.json(await choices(history)));
