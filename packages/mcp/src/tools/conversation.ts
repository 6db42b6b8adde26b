import { statSync } from 'node:fs';
import { openCommand, resumeCommand } from '@vibe-replay/history';
import { statsOf, UserError } from '@vibe-replay/model';
import { headerOf, overviewIn, sizeOf, someFiles } from '../describe.ts';
import { conversationId, defineTool, flag, source } from '../tool.ts';
import { writeTranscript } from '../transcript-file.ts';

const MOST_FILES = 40;

export const getConversation = defineTool({
  name: 'get_conversation',
  title: 'Get a conversation',
  description:
    'Get one past conversation. With summaryOnly, gives its request, outcome, tasks, checks, what is worth a look, files and size: start with that. ' +
    "Otherwise writes all of it as Markdown in vibe-replay's cache and gives the path, for you to search or read in parts. " +
    'For a few steps, use read_steps.',
  writes: { destructiveHint: false, idempotentHint: true },
  parameters: { conversationId, summaryOnly: flag(false, 'Give a summary and write no file'), source },
  async run(input, call) {
    const listing = call.named(input.conversationId, input.source);
    if (input.summaryOnly) {
      const digest = (await call.digests([listing])).get(listing);
      if (!digest) throw new UserError(`Cannot read ${listing.id}. ${call.warnings().warnings?.at(-1) ?? ''}`);
      const { startedAt, branch, models, quality, asked, outcome } = digest;
      const fields = {
        ...headerOf(call, listing, digest),
        startedAt,
        branch,
        models,
        summary: { asked, outcome },
        ...overviewIn(digest),
        stats: sizeOf(digest),
        edited: someFiles(digest.edited, listing, MOST_FILES),
        read: someFiles(digest.read, listing, MOST_FILES),
        qualityScore: quality.score,
        commandsForTheUser: { open: openCommand(listing, null), resume: resumeCommand(listing) },
      };
      return { fields };
    }
    const session = await call.session(listing);
    const filePath = writeTranscript(call.host, listing, session);
    const { prompts, toolCalls, toolErrors, tokens, costUsd } = statsOf(session);
    const steps = session.events.length;
    const fileBytes = statSync(filePath).size;
    return {
      verbatim: { filePath },
      fields: {
        conversationId: listing.id,
        source: listing.source,
        title: session.title,
        stats: { steps, prompts, toolCalls, toolErrors, tokens, costUsd, fileBytes },
        guidance:
          'The file opens with an overview. If it is large, search it or read it in parts. If you cannot open it, use read_steps. It is kept for up to 7 days.',
      },
    };
  },
});
