import type { Listing } from '@vibe-replay/discovery';
import type { Digest } from '@vibe-replay/history';
import { relativePath, UsageError } from '@vibe-replay/model';
import * as z from 'zod';
import type { Call } from '../call.ts';
import { headerOf } from '../describe.ts';
import { gather } from '../gather.ts';
import { type Criteria, Finder, type Found } from '../matching/finder.ts';
import { like, literal } from '../matching/needles.ts';
import { pageOf, type Reply } from '../reply.ts';
import { count, cursorLike, dates, defineTool, flag, projectPath, source, text, texts } from '../tool.ts';
import { recalled } from './recall.ts';

const MOST_PATHS = 5;
const NO_PAGE = { name: 'conversations', items: [], cursors: [] };
/** Opens a cursor into the fallback's turns. */
const FALLBACK_CURSOR = 'r';

/** A pattern can be written for the whole path or for its part in the project. */
function amongPaths(
  call: Call,
  criteria: Criteria,
  kind: 'project' | 'files',
  listing: Listing,
  digest: Digest,
): Found | null {
  const [project = '', ...files] = call.shown([listing.project ?? '', ...digest.edited, ...digest.read]);
  const paths = kind === 'files' ? files : [project].filter(Boolean);
  const groups = criteria.map((group) =>
    group.flatMap((needle) =>
      paths
        .filter((path) => [path, relativePath(path, project || null)].some((each) => needle.find(each) >= 0))
        .map((path) => ({ needle, path })),
    ),
  );
  if (!groups.every((group) => group.length)) return null;
  return {
    matched: [...new Set(groups.flat().map(({ needle }) => needle.text))],
    matches: [...new Set(groups.flat().map(({ path }) => path))]
      .slice(0, MOST_PATHS)
      .map((excerpt) => ({ kind, excerpt })),
  };
}

/** The turns that `recall` gives, in the shape of conversations that were found. Null if there are none. */
async function fallback(
  call: Call,
  listings: Listing[],
  words: string[],
  { cursor, maxResults: limit }: { cursor?: string; maxResults: number },
): Promise<Reply | null> {
  const place = cursor?.replace(FALLBACK_CURSOR, '');
  const turns = await recalled(call, listings, words.join(' '), { cursor: place, limit });
  if (!turns.length) return null;
  const all = turns.map(({ header, time, ...match }) => ({ ...header, matched: [], matches: [match] }));
  const { items, cursors } = pageOf(all, place, limit);
  const guidance =
    'Nothing has this exact text, so this fell back to recall: each entry is a turn that has some of the words, best first.';
  return {
    fields: { fallback: 'recall', guidance },
    page: { name: 'conversations', items, cursors: cursors.map((each) => FALLBACK_CURSOR + each) },
  };
}

export const searchConversations = defineTool({
  name: 'search_conversations',
  title: 'Search conversations',
  description:
    "Search the user's past conversations with any AI coding assistant: prompts, replies, thinking, commands, edits and tool output. " +
    'Use it to learn whether an error, a name or a decision has come up before. Gives the best conversations first, each with excerpts ' +
    'and their steps, which read_steps shows in full. Give at least one of query, keywords, likePattern and the dates; all that are given must hold. ' +
    'query is exact text: for a question, use recall. If nothing has the text, the answer of recall is given, and marked as a fallback.',
  parameters: {
    query: text
      .trim()
      .optional()
      .describe('Exact text in any case, from the start of a word, such as an error message or a name'),
    keywords: texts.describe('Several exact texts, which may be in different steps'),
    keywordOperator: z.enum(['AND', 'OR']).default('OR'),
    likePattern: text
      .optional()
      .describe(
        'SQL LIKE over the whole text of a step: % is any text, _ one character, as in "%use_tate(%". Finds parts of words, but is slower',
      ),
    ...dates,
    searchType: z
      .enum(['all', 'project', 'files', 'code'])
      .default('all')
      .describe(
        "project: only the project's path. files: only the paths edited or read. code: only edits, commands and code blocks",
      ),
    maxResults: count(10, 50),
    includeCode: flag(true, 'If false, only what was said is searched and quoted: no code block, tool call or output'),
    includeCurrentSession: flag(false, 'Also search the conversation that is calling'),
    projectPath,
    source,
    cursor: cursorLike(/^r?\d{0,9}$/),
  },
  async run(input, call) {
    const { query, likePattern, searchType } = input;
    const keywords = input.keywords.map(literal);
    const criteria = [
      query ? [literal(query)] : [],
      ...(input.keywordOperator === 'AND' ? keywords.map((each) => [each]) : [keywords]),
      likePattern ? [like(likePattern)] : [],
    ].filter((group) => group.length);
    if (!criteria.length && !input.startDate && !input.endDate)
      throw new UsageError('Give at least one of query, keywords, likePattern, startDate and endDate.');
    if (searchType === 'code' && !input.includeCode)
      throw new UsageError('searchType "code" with includeCode false leaves nothing to search. Drop one of them.');

    const leftOut = input.includeCurrentSession ? undefined : call.current;
    const listings = (await call.select(input)).filter((listing) => listing !== leftOut);
    const isInPaths = searchType === 'project' || searchType === 'files';
    const part = searchType === 'code' ? 'code' : input.includeCode ? 'everything' : 'prose';
    const words = [query ?? [], input.keywords].flat();
    const fellBack = async (): Promise<Reply | null> => {
      const reply = await fallback(call, listings, words, input);
      return reply && { ...reply, fields: { leftOutAsCurrent: leftOut?.id, ...reply.fields } };
    };
    if (input.cursor?.startsWith(FALLBACK_CURSOR)) return (await fellBack()) ?? { fields: {}, page: NO_PAGE };
    const page = await Finder.use(call, listings, { criteria: isInPaths ? [] : criteria, part }, (finder) => {
      const ranked = listings.filter(finder.mayMatch).map((listing) => ({ listing, score: finder.scoreOf(listing) }));
      const bestFirst = ranked.sort((a, b) => b.score - a.score).map(({ listing }) => listing);
      return gather(call, bestFirst, { ...input, limit: input.maxResults }, (listing, digest) => {
        const found = isInPaths ? amongPaths(call, criteria, searchType, listing, digest) : finder.find(listing);
        return found && { ...headerOf(call, listing, digest), ...found };
      });
    });
    // Recall looks at every part of a step, so it cannot stand in for a search that is narrowed to some.
    const mayFallBack = searchType === 'all' && input.includeCode && !likePattern && !input.cursor;
    const reply = mayFallBack && !page.items.length && !page.cursors.length && (await fellBack());
    if (reply) return reply;
    const guidance = page.items.length
      ? undefined
      : page.cursors.length
        ? 'Nothing so far, but time ran out. Go on with nextCursor.'
        : 'Nothing has this exact text. Try recall with other words, or likePattern for part of a word.';
    return { fields: { leftOutAsCurrent: leftOut?.id, guidance }, page };
  },
});
