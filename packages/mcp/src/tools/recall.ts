import type { Listing } from '@vibe-replay/discovery';
import { recall, whyNothing } from '@vibe-replay/history';
import type { Call } from '../call.ts';
import { headerOf } from '../describe.ts';
import { type Page, pageOf } from '../reply.ts';
import { count, cursor, dates, defineTool, flag, projectPath, required, source } from '../tool.ts';

/** However far a cursor goes. */
const MOST_TURNS = 200;

/** A page of the turns that best answer a question. */
export async function recalled(
  call: Call,
  listings: Listing[],
  question: string,
  { cursor, limit }: { cursor?: string; limit: number },
) {
  // One more tells whether another page follows.
  const wanted = Math.min(MOST_TURNS, Number(cursor ?? 0) + limit + 1);
  const hits = await recall((some) => call.indexed(some), listings, question, wanted);
  const digests = await call.digests([...new Set(hits.map(({ listing }) => listing))]);
  return hits.flatMap(({ listing, step, kind, time, excerpt, asked, concluded, missing }) => {
    const digest = digests.get(listing);
    return digest
      ? { header: headerOf(call, listing, digest), step, kind, time, excerpt: excerpt.text, asked, concluded, missing }
      : [];
  });
}

export const recallTool = defineTool({
  name: 'recall',
  title: 'Recall',
  description:
    "Ask a question of the user's past conversations with any AI coding assistant, such as why something was decided or how an error was fixed. " +
    'Gives the turns that best answer it, each with what was asked, what was concluded, the words that it is missing, and the step that matched, which read_steps shows in full. ' +
    'It matches words and their forms, not meanings: name the subject as the conversation would have. A later turn may have corrected an answer.',
  parameters: {
    question: required.describe('A question or some keywords. Not all words need occur, but a "quoted phrase" must'),
    limit: count(5, 50),
    ...dates,
    includeCurrentSession: flag(false, 'Also search the conversation that is calling'),
    projectPath,
    source,
    cursor,
  },
  async run(input, call) {
    const leftOut = input.includeCurrentSession ? undefined : call.current;
    const listings = (await call.select(input)).filter((listing) => listing !== leftOut);
    const turns = await recalled(call, listings, input.question, input);
    const all = turns.map(({ header: { steps, topics, ...header }, ...turn }) => ({ ...header, ...turn }));
    const page: Page = { name: 'turns', ...pageOf(all, input.cursor, input.limit) };
    const guidance = all.length
      ? undefined
      : `Nothing matches the question. ${whyNothing(input.question) ?? 'Try other words for its subject, or fewer.'}`;
    return { fields: { leftOutAsCurrent: leftOut?.id, guidance }, page };
  },
});
