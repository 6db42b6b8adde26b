import { isAbsolute } from 'node:path';
import type { Listing } from '@vibe-replay/discovery';
import { type Digest, fileMatcher, TOPICS } from '@vibe-replay/history';
import { baseName, pathKey } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import * as z from 'zod';
import { headerOf, sizeOf, someFiles, summaryOf } from '../describe.ts';
import { gather } from '../gather.ts';
import { Finder } from '../matching/finder.ts';
import { literal } from '../matching/needles.ts';
import { count, cursor, dates, defineTool, flag, projectPath, source, text, texts } from '../tool.ts';

const isProject = ({ project }: Listing, wanted: string): boolean =>
  [pathKey(project ?? ''), baseName(project ?? '')].some(
    (name) => name.toLowerCase() === pathKey(wanted).toLowerCase(),
  );

const mean = (shares: number[]): number =>
  shares.length ? Number((shares.reduce((a, b) => a + b) / shares.length).toFixed(2)) : 1;

export const listConversations = defineTool({
  name: 'list_conversations',
  title: 'List conversations',
  description:
    "List the user's past conversations with any AI coding assistant, newest first, with what was asked and how each ended. " +
    'Use it for "what did I work on" in a project, period or file. All filters must hold. ' +
    'To find where something was said, use search_conversations.',
  parameters: {
    limit: count(10, 100),
    minLength: z.number().min(0).default(100).describe('The fewest characters in prompts and replies'),
    minQualityScore: z
      .number()
      .min(0)
      .max(100)
      .optional()
      .describe('Quality rises with passing tests, edits and commits'),
    hasCodeBlocks: z.boolean().optional().describe('Only with, or only without, code blocks or edits'),
    keywords: texts.describe('Has any of these, each as exact text in any case'),
    projectPath,
    filePattern: text
      .optional()
      .describe('Edited or read a path that has this text (".tsx") or fits this glob ("src/*.test.js")'),
    relevantFiles: texts.describe('Edited or read any of these files, each a path or its end'),
    timeRange: text
      .optional()
      .describe('today, yesterday, this or last week or month, or "last N days|weeks|months". Overrides the dates'),
    ...dates,
    includeEmpty: flag(false, 'Also those with no prompt or reply, whatever minLength is'),
    includeAiSummaries: flag(true, "Quote the opening request and the assistant's closing reply"),
    includeQualityScore: flag(false, 'Give the quality score and its reasons'),
    includeRelevanceScore: flag(false, 'Give how fully each fits keywords, relevantFiles and projectPath, from 0 to 1'),
    topic: z.enum(TOPICS).optional(),
    source,
    cursor,
  },
  async run(input, call) {
    const { keywords, filePattern, projectPath, hasCodeBlocks, topic } = input;
    const files = input.relevantFiles.map((file) => {
      // A file that is on this disk is no guess, so it is found under its masked name too.
      const [name = ''] = isAbsolute(file) && statOf(file) ? call.shown([file]) : [file];
      return fileMatcher(name.replace(/^\.\//, ''), call.host);
    });
    const piece = filePattern?.replaceAll('\\', '/').toLowerCase() ?? '';
    const fitsPattern = piece.includes('*')
      ? fileMatcher(piece, call.host)
      : (path: string) => path.replaceAll('\\', '/').toLowerCase().includes(piece);
    const passes = (digest: Digest, paths: string[]): boolean =>
      (digest.prompts + digest.replies ? digest.length >= input.minLength : input.includeEmpty) &&
      digest.quality.score >= (input.minQualityScore ?? 0) &&
      (hasCodeBlocks === undefined || hasCodeBlocks === digest.codeBlocks > 0) &&
      (!topic || digest.topics.includes(topic)) &&
      (!piece || paths.some(fitsPattern)) &&
      (!files.length || files.some((isFile) => paths.some(isFile)));

    const listings = await call.select(input);
    const page = await Finder.use(call, listings, { criteria: [keywords.map(literal)] }, (finder) =>
      gather(call, listings.filter(finder.mayMatch), input, (listing, digest) => {
        const paths = [...digest.edited, ...digest.read];
        const shown = piece || files.length ? call.shown(paths) : [];
        const found = passes(digest, shown) && finder.find(listing);
        if (!found) return null;
        const shares = [
          keywords.length ? found.matched.length / new Set(keywords).size : [],
          files.length ? files.filter((isFile) => shown.some(isFile)).length / files.length : [],
          projectPath ? (isProject(listing, projectPath) ? 1 : 0.5) : [],
        ];
        return {
          ...headerOf(call, listing, digest),
          ...sizeOf(digest),
          files: someFiles(paths, listing, 5),
          ...(input.includeAiSummaries && { summary: summaryOf(digest) }),
          ...(keywords.length && { matchedKeywords: found.matched }),
          ...(input.includeQualityScore && {
            qualityScore: digest.quality.score,
            qualityReasons: digest.quality.reasons,
          }),
          ...(input.includeRelevanceScore && { relevanceScore: mean(shares.flat()) }),
        };
      }),
    );
    return { fields: {}, page };
  },
});
