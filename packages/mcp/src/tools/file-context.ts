import { isAbsolute, resolve } from 'node:path';
import type { Listing } from '@vibe-replay/discovery';
import { type Link, linkedCommits, NoRepository, parseTarget, type Target, why } from '@vibe-replay/history/links';
import { UserError } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import type { Call } from '../call.ts';
import { headerOf, summaryOf } from '../describe.ts';
import { gather } from '../gather.ts';
import { Finder } from '../matching/finder.ts';
import { literal } from '../matching/needles.ts';
import { folderAbove, ownFolders } from '../repositories.ts';
import { count, cursor, defineTool, projectPath, required, source, texts } from '../tool.ts';

const MOST_LINKS_SEARCHED = 200;
const GUIDANCE =
  'A direct conversation edited the file, and an indirect one only read it. A direct commit changed the file, and an indirect one ' +
  'is other work of a conversation that edited it. Ask why for one line, and read_steps for the reasoning.';

/** Gives the cause where git knows nothing of the file. */
function targetAt(call: Call, path: string | undefined): Target | string {
  if (!path || !isAbsolute(path)) return 'The file is not on this disk.';
  try {
    return parseTarget(call.host, path, folderAbove(path));
  } catch (error) {
    if (error instanceof NoRepository) return `${error.folder} is not in a git repository.`;
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

function commitJson({ commit, sessionId, step, confidence, reason }: Link, relevance: string): object {
  const committedAt = new Date(commit?.authorTime ?? 0).toISOString();
  return {
    commit: commit?.hash,
    subject: commit?.subject,
    committedAt,
    relevance,
    conversationId: sessionId,
    step,
    confidence,
    reason,
  };
}

async function commitsOf(
  call: Call,
  target: Target,
  direct: Link[],
  editors: Set<Listing>,
  limit: number,
): Promise<object[]> {
  const hashes = new Set(direct.map(({ commit }) => commit?.hash));
  const hasRoom = direct.length < limit && editors.size > 0;
  const others = hasRoom ? await linkedCommits(call.library, target.repository, { limit: MOST_LINKS_SEARCHED }) : [];
  const indirect = others.filter(({ listing, commit }) => listing && editors.has(listing) && !hashes.has(commit?.hash));
  return [
    ...direct.map((link) => commitJson(link, 'direct')),
    ...indirect.map((link) => commitJson(link, 'indirect')),
  ].slice(0, limit);
}

export const fileContext = defineTool({
  name: 'get_file_context',
  title: "Get a file's history",
  description:
    'Get the past conversations that edited or read a file, and the commits that came of them. ' +
    'Use it before working on a file that you do not know. For one line, use why.',
  parameters: {
    filePath: required.describe('An absolute path, a path in the project, or a file name'),
    keywords: texts.describe('Only conversations that have any of these, with excerpts'),
    limit: count(5, 20).describe('The most conversations, and the most commits'),
    projectPath,
    source,
    cursor,
  },
  async run(input, call) {
    const name = input.filePath.replace(/^\.\//, '');
    const folders = input.projectPath ? [input.projectPath].filter(isAbsolute) : ownFolders(call);
    // A file that is in the project means that file, and not its namesakes in others.
    const here = isAbsolute(name)
      ? name
      : folders.map((folder) => resolve(folder, name)).find((path) => statOf(path)?.isFile());
    const isFile = call.fileTest(here ?? name, !!here && !!statOf(here));
    const listings = await call.select(input);
    await call.prepare();
    const digests = [...(await call.digests(listings))];
    const having = (kind: 'edited' | 'read'): Listing[] =>
      digests.flatMap(([listing, digest]) => (digest[kind].some(isFile) ? listing : []));

    const seen = digests.flatMap(([, { edited, read }]) => [...edited, ...read].filter(isFile));
    const onDisk = here ?? seen.find((path) => statOf(path)) ?? seen[0];
    const target = targetAt(call, onDisk);
    const isSelected = new Set(listings);
    const links = (typeof target === 'string' ? [] : (await why(call.library, target)).links).filter(({ listing }) =>
      listing ? isSelected.has(listing) : !input.source,
    );
    // Git also knows the sessions that wrote it under an earlier name, or in another checkout.
    const wrote = new Set([
      ...having('edited'),
      ...links.flatMap(({ listing, files }) => (files.length && listing) || []),
    ]);
    const editors = new Set(listings.filter((listing) => wrote.has(listing)));
    const touching = [...new Set([...editors, ...having('read')])];

    const page = await Finder.use(call, touching, { criteria: [input.keywords.map(literal)] }, (finder) =>
      gather(call, touching.filter(finder.mayMatch), input, (listing, digest) => {
        const found = finder.find(listing);
        return (
          found && {
            ...headerOf(call, listing, digest),
            relevance: editors.has(listing) ? 'direct' : 'indirect',
            path: [...digest.edited, ...digest.read].find(isFile),
            summary: summaryOf(digest),
            ...(input.keywords.length && found),
          }
        );
      }),
    );
    const direct = links.filter(({ commit, evidence }) => commit?.hash && evidence !== 'guess');
    const fields =
      typeof target === 'string'
        ? { commits: [], guidance: `${GUIDANCE} No commits were looked for: ${target}` }
        : {
            repository: target.repository.root,
            commits: await commitsOf(call, target, direct, editors, input.limit),
            guidance: GUIDANCE,
          };
    return { fields: { filePath: onDisk ?? name, ...fields }, page };
  },
});
