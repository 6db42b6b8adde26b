import {
  jsonText,
  oneLine,
  plainText,
  type Session,
  type SessionEvent,
  shortened,
  type ToolCall,
} from '@vibe-replay/model';
import type { Attributes } from './json.ts';

// Everything that `--content` adds is in this file. Its limits keep the largest span, escaped twice, within one line.
const MAX_TEXT = 32_000;
const MAX_MESSAGES = 100;
const MAX_LINE = 300;

const textOf = (event: SessionEvent): string => ('text' in event ? plainText(event.text) : '');

/** The conventions' list of messages, as JSON text. Long texts share the room, so that the JSON stays whole. */
function messages(role: 'user' | 'assistant', parts: { type: string; content: string }[]): string | null {
  const kept = parts.filter(({ content }) => content).slice(-MAX_MESSAGES);
  if (!kept.length) return null;
  const length = kept.reduce((sum, { content }) => sum + content.length, 0);
  const share = length > MAX_TEXT ? Math.floor(MAX_TEXT / kept.length) : MAX_TEXT;
  const cut = kept.map(({ type, content }) => ({ type, content: shortened(content, share).toWellFormed() }));
  // The conventions require a reason, and the session model keeps none.
  return jsonText([{ role, parts: cut, finish_reason: role === 'assistant' ? 'unknown' : undefined }]);
}

const answerOf = (events: SessionEvent[]): string | null =>
  messages(
    'assistant',
    events.map((event) => ({ type: event.type === 'thinking' ? 'reasoning' : 'text', content: textOf(event) })),
  );

export const CONTENT = {
  session: ({ title, project, branch }: Session): Attributes => ({
    'vibe_replay.session.title': oneLine(title, MAX_LINE),
    'vibe_replay.project.path': oneLine(project ?? '', MAX_LINE),
    'vcs.ref.head.name': oneLine(branch ?? '', MAX_LINE),
  }),

  agent(events: SessionEvent[], caller?: SessionEvent): Attributes {
    const prompts = events.filter(({ type }, index) => type === 'prompt' || (type === 'command' && !index)).map(textOf);
    const asked = caller && 'brief' in caller ? new Set([plainText(caller.brief), ...prompts]) : prompts;
    return {
      'gen_ai.agent.description': caller && 'task' in caller ? oneLine(caller.task, MAX_LINE) : null,
      'gen_ai.input.messages': messages(
        'user',
        Array.from(asked, (content) => ({ type: 'text', content })),
      ),
      'gen_ai.output.messages': answerOf(events.filter(({ type }) => type === 'reply')),
    };
  },

  chat: (answer: SessionEvent[]): Attributes => ({ 'gen_ai.output.messages': answerOf(answer) }),

  tool: ({ input, output }: ToolCall): Attributes => ({
    'gen_ai.tool.call.arguments': shortened(jsonText(input), MAX_TEXT),
    'gen_ai.tool.call.result': shortened(plainText(output ?? ''), MAX_TEXT),
  }),

  notice: (event: SessionEvent): Attributes => ({ 'vibe_replay.text': oneLine(textOf(event), MAX_LINE) }),
};
