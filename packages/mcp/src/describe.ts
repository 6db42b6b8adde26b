import { cursorAiShares, type Listing } from '@vibe-replay/discovery';
import type { Digest } from '@vibe-replay/history';
import { type Link, linkJson } from '@vibe-replay/history/links';
import { flatten, overviewOf, relativePath, type Session, shortened } from '@vibe-replay/model';
import type { Call } from './call.ts';

type Words = Pick<Digest, 'title' | 'asked' | 'outcome'>;
type Quote = Link['prompt'];

const QUOTE_LENGTH = 600;
const MOST_FILES = 10;

/** The cache's texts were cut after the built-in rules only, so half of one of the user's own secrets could be in them. */
const needsRecutting = (call: Call, text: string | null | undefined): boolean =>
  call.hasOwnRules && !!text?.includes('…');

function wordsIn(session: Session): Words {
  const { asked, outcome } = overviewOf(session);
  return {
    title: session.title,
    asked: asked && shortened(asked.text, QUOTE_LENGTH),
    outcome: outcome && shortened(outcome.text, QUOTE_LENGTH),
  };
}

async function wordsOf(call: Call, listing: Listing, digest: Digest, name: keyof Words): Promise<string | null> {
  const isCut = needsRecutting(call, digest[name]);
  return (isCut ? await call.history.sessions.derive(listing, call.rules, 'words', wordsIn) : digest)[name];
}

/** What every tool says of a conversation. */
export async function headerOf(call: Call, listing: Listing, digest: Digest) {
  return {
    conversationId: listing.id,
    source: listing.source,
    title: await wordsOf(call, listing, digest, 'title'),
    project: listing.project,
    updatedAt: listing.updatedAt,
    steps: digest.steps,
    topics: digest.topics,
    ...(listing === call.current && { isCurrent: true }),
  };
}

export const summaryOf = async (call: Call, listing: Listing, digest: Digest) => ({
  asked: await wordsOf(call, listing, digest, 'asked'),
  outcome: await wordsOf(call, listing, digest, 'outcome'),
});

export const sizeOf = ({ prompts, replies, toolCalls, codeBlocks, length, edited, read }: Digest) => ({
  prompts,
  replies,
  toolCalls,
  codeBlocks,
  characters: length,
  filesEdited: edited.length,
  filesRead: read.length,
});

export const someFiles = (paths: string[], { project }: Listing, most = MOST_FILES): string[] =>
  paths.slice(0, most).map((path) => relativePath(path, project));

async function quoteOf(call: Call, listing: Listing | null, quote: Quote): Promise<Quote> {
  if (!listing || !quote || !needsRecutting(call, quote.text)) return quote;
  return call.history.sessions.derive(listing, call.rules, quote.step, ({ events }) => {
    const event = flatten(events).find(({ step }) => step === quote.step);
    return event && 'text' in event ? { step: quote.step, text: shortened(event.text.trim(), QUOTE_LENGTH) } : null;
  });
}

export async function describeLinks(call: Call, links: Link[]): Promise<object[]> {
  const digests = await call.digests([...new Set(links.flatMap(({ listing }) => listing ?? []))]);
  const shares = await cursorAiShares(
    call.host,
    links.flatMap(({ commit }) => commit?.hash ?? []),
  );
  const described = [];
  for (const link of links) {
    const { listing, files } = link;
    const digest = listing && digests.get(listing);
    const { sessionId, ...json } = linkJson(link, shares);
    described.push({
      conversationId: sessionId,
      ...json,
      title: digest ? await wordsOf(call, listing, digest, 'title') : null,
      files: files.slice(0, MOST_FILES),
      fileCount: files.length,
      prompt: await quoteOf(call, listing, json.prompt),
      reasoning: await quoteOf(call, listing, json.reasoning),
    });
  }
  return described;
}
