import { linesOf } from '@vibe-replay/model';
import { briefOf } from '@vibe-replay/model/brief';
import { pageOf } from '../reply.ts';
import { conversationId, cursor, defineTool, source } from '../tool.ts';

export const getBrief = defineTool({
  name: 'get_brief',
  title: 'Get the brief of a conversation',
  description:
    'Get what is needed to continue a past conversation: its goal, what is still open, the last reply, decisions and corrections, ' +
    'what was delivered, changed files and the last checks. It names steps, which read_steps shows.',
  parameters: { conversationId, source, cursor },
  async run(input, call) {
    const listing = call.named(input.conversationId, input.source);
    // By lines, since a brief in a script of three bytes a character does not fit in one reply.
    const lines = linesOf(briefOf(await call.session(listing))).filter(Boolean);
    return {
      fields: { conversationId: listing.id },
      page: { name: 'lines', ...pageOf(lines, input.cursor, lines.length), isFinal: true },
    };
  },
});
