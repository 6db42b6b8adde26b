/** OpenCode 2 keeps a message whole, with a `type`. Here it is put in the shape of version 1: a role, and parts. */

import { type Fields, fields, records, string } from '@vibe-replay/model';
import { isMarked } from '../../kit/conversation/marks.ts';
import { text } from '../../kit/values.ts';
import type { Item, Message } from './records.ts';

interface Converted {
  data: Fields;
  parts: Fields[];
}

const AGENT_PREAMBLE = /^You are a subagent spawned by another session\.\n/;
const BOOKKEEPING = new Set(['agent-switched', 'model-switched', 'location-switched']);

const errorOf = ({ type, message }: Fields): Fields => ({
  name: type === 'aborted' ? 'MessageAbortedError' : type,
  data: { message },
});

const filePart = ({ name, mime, data, uri }: Fields): Fields => ({
  type: 'file',
  filename: name,
  url: uri ?? `data:${text(mime)};base64,${text(data)}`,
});

/** A call that came over from version 1 still has that version's arguments and metadata. */
function toolPart({ name, state: stored, time }: Fields): Fields {
  const state = fields(stored);
  const content = records(state.content);
  const texts = content.flatMap((block) => string(block.text) ?? []);
  if (name === 'shell' && /^Exited with code -?\d+$/.test(texts.at(-1) ?? '')) texts.pop();
  const output = content.length ? texts.join('\n') : null;
  const metadata = fields(state.metadata);
  const { created, ran, completed } = fields(time);
  return {
    type: 'tool',
    tool: name,
    state: {
      status: name === 'shell' && metadata.status === 'running' ? 'running' : state.status,
      input: state.input,
      output,
      error: fields(state.error).message,
      isRefused: /^(?:permission|aborted)/.test(text(fields(state.error).type)),
      attachments: content.filter(({ type }) => type === 'file').map(filePart),
      time: { start: ran ?? created, end: completed },
      metadata: {
        sessionId: metadata.sessionID,
        diff: records(metadata.files)[0]?.patch,
        exists: !output?.startsWith('Created file'),
        ...metadata,
      },
    },
  };
}

const contentPart = (block: Fields): Fields =>
  block.type === 'tool' ? toolPart(block) : { ...block, time: { start: fields(block.time).created } };

function reply({ model, cost, tokens, time, error }: Fields, parts: Fields[], summary = false): Converted {
  // Only a reply that version 2 itself wrote has this time.
  const isReasoningApart = fields(time).streamed !== undefined;
  const request = { modelID: fields(model).id, cost, tokens, isReasoningApart };
  return { data: { role: 'assistant', ...request, summary, error: error && errorOf(fields(error)) }, parts };
}

const fromUser = (...parts: Fields[]): Converted => ({ data: { role: 'user' }, parts });

function convert(message: Fields, previous: Fields): Converted | null {
  const type = text(message.type);
  switch (type) {
    case 'user':
      return fromUser(
        { type: 'text', text: text(message.text).replace(AGENT_PREAMBLE, '') },
        ...records(message.files).map(filePart),
      );
    case 'assistant':
      return reply(message, records(message.content).map(contentPart));
    case 'compaction':
      return reply(message, [{ type: 'text', text: message.summary }], message.status !== 'failed');
    case 'shell':
      return fromUser({ type: 'shell', command: message.command, output: fields(message.output).output });
    case 'synthetic':
    case 'system':
      return fromUser({ type: 'automated', label: 'Message from the client', text: message.text });
    case 'skill':
      return fromUser({ type: 'automated', label: 'Instructions from a skill', text: message.text });
    case 'idle': {
      if (message.outcome === 'succeeded' || previous.error) return null;
      return reply({ error: message.outcome === 'interrupted' ? { type: 'aborted' } : fields(message.error) }, []);
    }
    default:
      return BOOKKEEPING.has(type) ? null : fromUser({ type: 'unknown', name: type });
  }
}

export function fromVersion2(items: Item[]): Message[] {
  return items.flatMap((item, index): Message[] => {
    if (!item.data) return [{ ...item, parts: [] }];
    const converted = convert(item.data, items[index - 1]?.data ?? {});
    if (!converted) return [];
    const { id, time } = item;
    // Version 1 has a copy's mark on its parts.
    const mark = isMarked(item.data.metadata) && { metadata: item.data.metadata };
    const parts = converted.parts.map((data, place) => ({
      id: `${id}:${place + 1}`,
      time,
      data: { ...data, ...mark },
    }));
    return [{ id, time, data: { ...converted.data, time: item.data.time }, parts }];
  });
}
