import { cursor, type Listing } from '@vibe-replay/discovery';
import type { Digest } from '@vibe-replay/history';
import { type Link, linkJson } from '@vibe-replay/history/links';
import { relativePath } from '@vibe-replay/model';
import type { Call } from './call.ts';

const MOST_FILES = 10;

/** What every tool says of a conversation. */
export function headerOf(call: Call, listing: Listing, digest: Digest) {
  return {
    conversationId: listing.id,
    source: listing.source,
    title: digest.title,
    project: listing.project,
    updatedAt: listing.updatedAt,
    steps: digest.steps,
    topics: digest.topics,
    ...(listing === call.current && { isCurrent: true }),
  };
}

const LISTED_TASKS = 5;

/** The first request and the last reply say little of a session of many tasks, so a list names some of those too. */
export const summaryOf = ({ asked, outcome, tasks, glance }: Digest) => ({
  asked,
  outcome,
  ...(tasks.length > 1 && { tasks: tasks.slice(0, LISTED_TASKS).map(({ text }) => text), taskCount: glance.tasks }),
});

/** The Overview, with the step of each line for `read_steps`. */
export const overviewIn = ({ tasks, checks, attention, glance }: Digest) => ({
  tasks,
  taskCount: glance.tasks,
  checks,
  worthALook: attention,
  worthALookCount: glance.attention,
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

export async function describeLinks(call: Call, links: Link[]): Promise<object[]> {
  const hashes = links.flatMap(({ commit }) => commit?.hash ?? []);
  const shares = await cursor.aiShares(call.host, hashes);
  return links.map((link) => {
    const { sessionId, files, ...json } = linkJson(link, shares);
    return { conversationId: sessionId, ...json, files: files.slice(0, MOST_FILES), fileCount: files.length };
  });
}
