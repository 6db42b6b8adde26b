import {
  compareSteps,
  flatten,
  plural,
  type SessionEvent,
  saidAndOutput,
  shortened,
  UserError,
} from '@vibe-replay/model';
import * as z from 'zod';
import { type Page, REPLY_BYTES } from '../reply.ts';
import { conversationId, cursorLike, defineTool, flag, source } from '../tool.ts';

/** Escaped, a character takes at most six bytes, so one part always fits in a reply. */
const PART_LENGTH = 3000;
const LONGEST_NAME = 200;

const step = z.union([z.number().int().min(1).max(1e9), z.string().regex(/^\d{1,9}(?:\.\d{1,9}){0,20}$/)]);

function cut(text: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length; start += parts.at(-1)?.length ?? 0)
    parts.push(text.slice(start, start + PART_LENGTH).replace(/(?<=.)[\ud800-\udbff]$/s, ''));
  return parts;
}

/** One step as one item, or as several if it is long. */
function itemsOf(event: SessionEvent, includeOutput: boolean): object[] {
  const [text, whole] = saidAndOutput(event);
  const output = includeOutput ? whole : '';
  const { step, type, time } = event;
  const head = {
    step,
    type,
    time,
    ...(type === 'tool' && { tool: event.name.slice(0, LONGEST_NAME), outcome: event.outcome }),
  };
  if (text.length + output.length <= PART_LENGTH) return [{ ...head, text, ...(output && { output }) }];
  const parts = [...cut(text).map((text) => ({ text })), ...cut(output).map((output) => ({ output }))];
  return parts.map((part, index) => ({ ...head, part: `${index + 1}/${parts.length}`, ...part }));
}

export const readSteps = defineTool({
  name: 'read_steps',
  title: 'Read steps of a conversation',
  description:
    'Read a range of steps of a past conversation in full: prompts, replies, thinking, commands, diffs and tool output. ' +
    'Use it around a step that search_conversations or why named; the reasoning is usually in the few steps before. ' +
    'Step 12.3 is inside step 12: a sub-agent, or a branch that was abandoned. A long step comes in numbered parts.',
  parameters: {
    conversationId,
    from: step.default(1).describe('The first step, such as 12 or "12.3"'),
    to: step.optional().describe('The last step, with those inside it. By default the end'),
    includeOutput: flag(true, 'If false, what tools returned is left out'),
    source,
    cursor: cursorLike(/^(?:[\d.]+:\d+)?$/),
  },
  async run(input, call) {
    const listing = call.named(input.conversationId, input.source);
    const { events, title } = await call.session(listing);
    const [first = '', firstPart = 0] = (input.cursor || String(input.from)).split(':');
    const last = String(input.to ?? events.at(-1)?.step);
    const wanted = flatten(events).filter(
      ({ step }) => compareSteps(step, first) >= 0 && (compareSteps(step, last) <= 0 || step.startsWith(`${last}.`)),
    );
    if (!wanted.length)
      throw new UserError(
        `There are no steps from ${first} to ${input.to ?? 'the end'}: it has ${plural(events.length, 'step')}.`,
      );
    const page: Page = { name: 'steps', items: [], cursors: [], isFinal: true };
    let size = 0;
    for (const event of wanted) {
      for (const [part, item] of itemsOf(event, input.includeOutput).entries()) {
        if (event.step === first && part < Number(firstPart)) continue;
        page.cursors.push(`${event.step}:${part}`);
        if (size > REPLY_BYTES) break;
        page.items.push(item);
        size += JSON.stringify(item).length;
      }
      if (page.cursors.length > page.items.length) break;
    }
    return {
      fields: { conversationId: listing.id, title: shortened(title, LONGEST_NAME), totalSteps: events.length },
      page,
    };
  },
});
