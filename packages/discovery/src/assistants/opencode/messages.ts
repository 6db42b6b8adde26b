import {
  compaction,
  type Fields,
  fields,
  isoTime,
  notice,
  type SessionBuilder,
  type SessionEvent,
  string,
} from '@vibe-replay/model';
import { copiedEvent, isMarked } from '../../kit/conversation/marks.ts';
import { promptEvent, proseEvents, shellEvent, slashEvent } from '../../kit/events.ts';
import { unwrapped } from '../../kit/tags.ts';
import { type Item, type Message, partsOfType, textsOf, typedText } from './records.ts';
import { type CallContext, callOf, imagesIn } from './tools.ts';

/** Stands for a `!` command, whose call and output follow as if the assistant had made it. */
const USER_SHELL = 'The following tool was executed by the user';

export const isUserShell = (prompt: Message): boolean =>
  partsOfType(prompt, 'text').some(({ text, synthetic }) => synthetic && text === USER_SHELL);

/** The kinds of message that version 2 added, each of one part. */
function untypedEvent({ id, time, parts }: Message, builder: SessionBuilder): SessionEvent | null {
  const part = parts[0]?.data ?? {};
  switch (part.type) {
    case 'automated':
      return notice(id, time, 'automated', string(part.label) ?? '', unwrapped(string(part.text) ?? ''));
    case 'shell':
      return shellEvent(id, time, string(part.command) ?? '', string(part.output));
    case 'unknown':
      builder.usageIsPartial = true;
      return notice(id, time, 'gap', `A message of the unknown type "${string(part.name)}" was skipped`);
    default:
      return null;
  }
}

/** The text of a message that our own writer made. */
export const copiedPart = (message: Message): Fields | undefined =>
  partsOfType(message, 'text').find(({ metadata }) => isMarked(metadata));

export function copiedEvents(message: Message, part: Fields, builder: SessionBuilder): SessionEvent[] {
  const { id, time, data } = message;
  const said = { text: string(part.text) ?? '', images: imagesIn(partsOfType(message, 'file'), builder) };
  return [copiedEvent(part.metadata, { id, time, isUsers: data?.role === 'user', ...said })];
}

export function promptEvents(message: Message, midTurn: boolean, builder: SessionBuilder): SessionEvent[] {
  const untyped = untypedEvent(message, builder);
  if (untyped) return [untyped];
  const { id, time } = message;
  if (partsOfType(message, 'compaction').length) return [compaction(id, time, null)];
  const [subtask] = partsOfType(message, 'subtask');
  const files = partsOfType(message, 'file');
  const images = imagesIn(files, builder);
  if (typeof subtask?.command === 'string') return [slashEvent(id, time, `/${subtask.command}`, images)];
  const typed = typedText(message) || string(subtask?.prompt);
  // The client itself sends a tool's pictures in the user's name, behind a text of its own.
  if (!typed && (partsOfType(message, 'text').some(({ synthetic }) => synthetic) || !files.length)) return [];
  const text = typed || (images.length ? '' : files.flatMap(({ filename }) => string(filename) ?? []).join('\n'));
  return [promptEvent(id, time, text, images, midTurn)];
}

/** An error holds the response's headers and body too, which are left out. */
function errorNotice(id: string, time: string | null, { name, data }: Fields): SessionEvent {
  if (name === 'MessageAbortedError') return notice(id, time, 'interrupt', 'Interrupted by the user');
  return notice(id, time, 'apiError', string(fields(data).message) || string(name) || 'The request failed');
}

function partEvents({ id, data, time: stored }: Item, fallback: string | null, context: CallContext): SessionEvent[] {
  const time = isoTime(fields(data?.time).start) ?? stored ?? fallback;
  const text = string(data?.text) ?? '';
  switch (data?.type) {
    case 'text':
      return data.synthetic ? [] : proseEvents('reply', id, time, text);
    case 'reasoning':
      return text === '[REDACTED]' ? [] : proseEvents('thinking', id, time, text);
    case 'tool':
      return [callOf(id, time, data, context)];
    case 'retry':
      return [errorNotice(id, time, fields(data.error))];
    default:
      return [];
  }
}

/** `previous` is the event before this message, which takes the text of a summary. */
export function replyEvents(
  message: Message,
  previous: SessionEvent | undefined,
  context: CallContext,
): SessionEvent[] {
  const { summary, error, time } = message.data ?? {};
  const events: SessionEvent[] =
    summary === true ? [] : message.parts.flatMap((part) => partEvents(part, message.time, context));
  if (summary === true) {
    const text = textsOf(message).join('\n\n') || null;
    if (previous?.type === 'compaction' && previous.summary === null) previous.summary = text;
    else events.push(compaction(message.id, message.time, text));
  }
  const ended = isoTime(fields(time).completed) ?? events.at(-1)?.time ?? message.time;
  return error ? [...events, errorNotice(`${message.id}:error`, ended, fields(error))] : events;
}

export function asUserCommand(event: SessionEvent): SessionEvent {
  if (event.type !== 'tool' || event.kind !== 'shell') return event;
  return shellEvent(event.id, event.time, event.command, event.output);
}
