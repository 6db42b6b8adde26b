import {
  at,
  compaction,
  type Fields,
  fields,
  isoTime,
  notice,
  records,
  type SessionEvent,
  string,
  type UsageDraft,
  whole,
} from '@vibe-replay/model';
import { copiedEvent, isMarked } from '../../kit/conversation/marks.ts';
import { abandonedAtEnd, promptEvent, proseEvents, shellEvent, slashEvent, usageDraft } from '../../kit/events.ts';
import { tagText, withoutOuterTags } from '../../kit/tags.ts';
import type { Entry } from './log.ts';
import { imagesOf, partsOf, summaryOf, textOf, textsOf } from './parts.ts';
import { type CallContext, callOf } from './tools.ts';

export interface Reading extends CallContext {
  sessionId: string;
  /** The messages that are shown already. A session's later file can repeat some. */
  seen: Set<string>;
  /** The sub-agent that each call started. */
  agentIds: Map<string, string | undefined>;
}

const INJECTED_TAGS = new Set(['session_context', 'hook_context', 'loaded_context']);
const INJECTED =
  /^(?:System: |This is the Gemini CLI\. We are setting up|Here is (?:a summary of changes in )?the user's editor context)/;
/** The client puts this in the model's mouth. */
const CUT_OFF = '[The previous response was interrupted before it completed.]';
const SHELL_COMMAND =
  /^I ran the following shell command:\n```sh\n([\s\S]*?)\n```\n\nThis produced the following result:\n```\n/;

/** The client appends the files that a prompt names with `@`. */
const typedText = (content: unknown): string =>
  textsOf(content)
    .map((text) => withoutOuterTags(text, INJECTED_TAGS))
    .filter((text) => !INJECTED.test(text))
    .join('')
    .split(/\n?--- Content from referenced files ---/, 1)[0] ?? '';

function userEvents({ id, message }: Entry, time: string | null, { builder }: Reading): SessionEvent[] {
  const summary = summaryOf(message);
  if (summary !== null) return [compaction(id, time, summary)];
  const sent = typedText(message.content);
  const hint = sent.startsWith('User steering update:') ? tagText(sent, 'user_input')?.trim() : null;
  if (hint) return [promptEvent(id, time, hint, [], true)];
  if (partsOf(message.content).some((part) => part.functionResponse) || sent.startsWith('[Function Response: '))
    return [];
  const [opening, command] = SHELL_COMMAND.exec(sent) ?? [];
  if (opening && command) return [shellEvent(id, time, command, sent.slice(opening.length).replace(/\n```$/, ''))];
  const text = typedText(message.displayContent) || sent;
  const images = imagesOf(message.content, builder);
  if (/^\/[\w:-]+(?:\s|$)/.test(text)) return [slashEvent(id, time, text, images)];
  return text.trim() || images.length ? [promptEvent(id, time, text, images)] : [];
}

function replyEvents({ id, message }: Entry, time: string | null, reading: Reading): SessionEvent[] {
  const thoughts = records(message.thoughts);
  const thinking = thoughts
    .flatMap(({ subject, description }) => [string(subject) && `**${subject}**`, string(description)])
    .filter(Boolean)
    .join('\n\n');
  const events: SessionEvent[] = [];
  if (thinking)
    events.push({ type: 'thinking', ...at(`${id}:thinking`, isoTime(thoughts[0]?.timestamp) ?? time), text: thinking });
  events.push(...proseEvents('reply', id, time, textOf(message.content)));
  records(message.toolCalls).forEach((record, index) => {
    const call = callOf(`${id}:call${index + 1}`, time, record, reading);
    reading.agentIds.set(call.id, string(record.agentId) ?? undefined);
    events.push(call);
  });
  return events;
}

function messageEvents(entry: Entry, reading: Reading): SessionEvent[] {
  const { type, timestamp, content, displayContent, toolCalls } = entry.message;
  const time = isoTime(timestamp);
  if (isMarked(entry.message)) {
    const said = { text: textOf(displayContent ?? content), images: imagesOf(content, reading.builder) };
    return [copiedEvent(entry.message, { id: entry.id, time, isUsers: type === 'user', ...said })];
  }
  if (type === 'user') return userEvents(entry, time, reading);
  const text = textOf(content).trim();
  if (text === CUT_OFF) return [notice(entry.id, time, 'interrupt', 'The reply was cut off')];
  if (type === 'gemini' || toolCalls) return replyEvents(entry, time, reading);
  const kind = type === 'error' ? 'apiError' : text === 'Request cancelled.' ? 'interrupt' : 'info';
  return text ? [notice(entry.id, time, kind, text)] : [];
}

/** `input` includes what was cached, and `output` leaves out the thinking. */
function requestOf(id: string, { tokens, model, timestamp }: Fields): UsageDraft | null {
  const count = (name: string): number => whole(fields(tokens)[name]) ?? 0;
  const input = whole(count('input') + count('tool') - count('cached')) ?? 0;
  const output = whole(count('output') + count('thoughts')) ?? 0;
  if (!input && !output && !count('cached')) return null;
  return usageDraft(id, string(model), isoTime(timestamp), { input, output, cacheRead: count('cached') });
}

export function eventsOf(entries: Entry[], reading: Reading): SessionEvent[] {
  const { builder, seen, sessionId } = reading;
  const events: SessionEvent[] = [];
  for (const entry of entries) {
    const { id, message, state } = entry;
    const isShown = state !== 'removed' && state !== 'copy' && !seen.has(id);
    const own = isShown ? messageEvents(entry, reading) : [];
    if (isShown) seen.add(id);
    if (typeof message.model === 'string') builder.models.add(message.model);
    // A UUID stays the same in a session that was imported from this one.
    const request = requestOf(id.length < 32 ? `${sessionId}:${id}` : id, message);
    const [first] = own;
    if (request) builder.addUsage(request, first ?? null);
    if (!first) continue;
    const thread = state === 'rewound' ? abandonedAtEnd(events, `${id}:abandoned`, first.time) : events;
    for (const event of own) thread.push(event);
  }
  return events;
}
