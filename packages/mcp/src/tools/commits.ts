import { isAbsolute, resolve } from 'node:path';
import type { Listing } from '@vibe-replay/discovery';
import {
  addLink,
  commitsTarget,
  type Link,
  linkedCommits,
  parseTarget,
  type Repository,
  type Target,
  why,
} from '@vibe-replay/history/links';
import { statOf } from '@vibe-replay/platform';
import * as z from 'zod';
import type { Call } from '../call.ts';
import { describeLinks } from '../describe.ts';
import { pageOf, type Reply } from '../reply.ts';
import {
  folderAbove,
  foldersCalled,
  foldersOf,
  foldersOfOne,
  locate,
  noRepository,
  ownFolders,
  repositoriesAt,
} from '../repositories.ts';
import { conversationId, count, cursor, defineTool, repositoryPath, required, source, text } from '../tool.ts';

const LINKS_PER_PAGE = 20;
const MOST_COMMITS_NAMED = 20;
const MOST_REPOSITORIES = 10;
const MOST_MATCHED_FILES = 1000;
const EVIDENCE =
  'Each link has a confidence and a reason. One whose evidence is "guess" rests only on edited files and time.';

const commitHash = required.describe('A hash, whole or short, or a name such as HEAD');

const isFrom = (call: Call, source: string | undefined): ((link: Link) => boolean) => {
  const wanted = call.filtersOf({ source }).source;
  return ({ listing }) => !wanted || listing?.source === wanted;
};

async function explain(
  call: Call,
  target: Target,
  name: string,
  input: { source?: string; cursor?: string },
): Promise<Reply> {
  const isWanted = isFrom(call, input.source);
  await call.prepare();
  const answer = await why(call.library, target);
  const links = answer.links.filter(isWanted);
  const { items, cursors } = pageOf(links, input.cursor, LINKS_PER_PAGE);
  const linked = new Set(links.map(({ commit }) => commit));
  const fields = {
    repository: target.repository.root,
    commitCount: answer.commits.length,
    commits: answer.commits.slice(0, MOST_COMMITS_NAMED).map((commit) => ({
      commit: commit.hash,
      subject: commit.subject,
      committedAt: commit.hash && new Date(commit.authorTime).toISOString(),
      isLinked: linked.has(commit),
    })),
    guidance: links.length
      ? "read_steps shows what led up to a link's step."
      : 'No conversation on this machine shows evidence of having written this.',
  };
  return { fields, page: { name, items: await describeLinks(call, items), cursors } };
}

export const whyTool = defineTool({
  name: 'why',
  title: 'Ask why code was written',
  description:
    'Find the past conversation that wrote a line, a file, a commit or a range of commits, with the prompt, the reasoning and the exact step. ' +
    `Use it before changing or removing code whose purpose is unclear. ${EVIDENCE}`,
  parameters: {
    target: required.describe('FILE:LINE, FILE:FIRST-LAST, FILE, COMMIT or A..B. An absolute path is surest'),
    projectPath: repositoryPath,
    source,
    cursor,
  },
  async run(input, call) {
    const attempt = (_: Repository, folder: string): Target => parseTarget(call.host, input.target, folder);
    return explain(call, await locate(call, { ...input, text: input.target, attempt }), 'links', input);
  },
});

export const commitConversations = defineTool({
  name: 'get_commit_conversations',
  title: "Get a commit's conversations",
  description: `Find the past conversations behind one git commit, with the prompt and reasoning that led to it. ${EVIDENCE}`,
  parameters: { commitHash, projectPath: repositoryPath, source, cursor },
  async run(input, call) {
    const attempt = (repository: Repository): Target => commitsTarget(repository, input.commitHash);
    return explain(call, await locate(call, { ...input, text: input.commitHash, attempt }), 'conversations', input);
  },
});

/** The most telling hint decides. With none, it is the server's own repository, else the latest projects. */
async function repositoriesFor(
  call: Call,
  listing: Listing | undefined,
  projectPath?: string,
  file?: string,
): Promise<Repository[]> {
  const at = (folders: string[]): Repository[] => repositoriesAt(call, folders, MOST_REPOSITORIES);
  if (projectPath) return at(await foldersCalled(call, projectPath));
  if (file && isAbsolute(file)) return at([folderAbove(file)]);
  if (listing) return at([...(await foldersOfOne(call, listing)), ...ownFolders(call)]);
  // A home that is a repository of dotfiles says nothing of the project.
  const own = at(ownFolders(call).filter((folder) => folder !== call.host.home));
  return own.length ? own : at(await foldersOf(call, call.library.listings));
}

export const conversationCommits = defineTool({
  name: 'list_conversation_commits',
  title: 'List commits that came from conversations',
  description:
    'List git commits with the past conversations that produced them, newest first: those of one conversation, one file, ' +
    'or the whole project. Only links with evidence are listed, never guesses.',
  parameters: {
    conversationId: text.trim().optional().describe("Only this conversation's commits: its id, or the start of that"),
    projectPath: repositoryPath,
    filePath: text.optional().describe('Only commits that changed this file: a path or its end'),
    limit: count(10, 50),
    source,
    cursor,
  },
  async run(input, call) {
    const listing = input.conversationId ? call.named(input.conversationId, input.source) : undefined;
    const isWanted = isFrom(call, input.source);
    const file = input.filePath?.replace(/^\.\//, '');
    const repositories = await repositoriesFor(call, listing, input.projectPath, file);
    if (!repositories.length) throw noRepository();
    await call.prepare();
    const limit = input.source ? Number.POSITIVE_INFINITY : Number(input.cursor ?? 0) + input.limit + 1;
    const all = new Map<string, { link: Link; repository: string }>();
    for (const repository of repositories) {
      const isFile = file ? call.fileTest(file, !!statOf(resolve(repository.root, file))) : undefined;
      // Links are kept by commit and session, since two clones have the same commits.
      for (const link of (await linkedCommits(call.library, repository, { listing, isFile, limit })).filter(isWanted))
        all.set(`${link.commit?.hash} ${link.sessionId}`, { link, repository: repository.root });
    }
    const newestFirst = [...all.values()].sort(
      (a, b) => (b.link.commit?.commitTime ?? 0) - (a.link.commit?.commitTime ?? 0),
    );
    const { items, cursors } = pageOf(newestFirst, input.cursor, input.limit);
    const links = items.map(({ link }) => link);
    const described = await describeLinks(call, links);
    return {
      fields: { repositories: repositories.map(({ root }) => root) },
      page: {
        name: 'commits',
        items: described.map((each, index) => ({ ...each, repository: items[index]?.repository })),
        cursors,
      },
    };
  },
});

export const linkCommit = defineTool({
  name: 'link_conversation_commit',
  title: 'Link a conversation to a commit',
  description:
    'Record that a conversation is behind a commit. Most links are found without this: use it when the user says that one is missing. ' +
    "It is kept in vibe-replay's data, outranks computed links, and replaces an earlier manual link of the same pair. The repository is not changed.",
  writes: { destructiveHint: true, idempotentHint: true },
  parameters: {
    conversationId,
    commitHash,
    matchedFiles: z.array(required).max(MOST_MATCHED_FILES).default([]).describe('The files that the link concerns'),
    confidence: z.number().min(0).max(1).default(1),
    projectPath: repositoryPath,
    source,
  },
  async run(input, call) {
    const listing = call.named(input.conversationId, input.source);
    const { repository, hash } = await locate(call, {
      ...input,
      text: input.commitHash,
      likely: await foldersOfOne(call, listing),
      attempt: (repository) => ({ repository, hash: repository.mustHashOf(input.commitHash) }),
    });
    const { matchedFiles, confidence } = input;
    const { commit, subject } = await addLink(listing, repository, hash, { files: matchedFiles, confidence });
    const linked = {
      conversationId: listing.id,
      commit,
      subject,
      repository: repository.root,
      matchedFiles,
      confidence,
    };
    return { fields: { linked } };
  },
});
