import { type Fields, jsonText, oneLine, type Session, titleOf, UserError } from '@vibe-replay/model';
import { sha256 } from '@vibe-replay/platform';
import { paragraphs } from '../../kit/conversation/call-text.ts';
import { digestOf, tailStart, tokensOf } from '../../kit/conversation/context.ts';
import { type Message, messagesOf, prefaceOf } from '../../kit/conversation/messages.ts';

export interface Transcript {
  /** Each ends in a newline. */
  lines: string[];
  /** How many messages lie behind the compaction boundary. */
  compacted: number;
  /** An estimate for all of its messages. */
  tokens: number;
}

export class NothingToContinue extends UserError {}

/** The first 32 digits of a text's SHA-256, grouped as a UUID. */
export const idOf = (text: string): string =>
  sha256(text).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');

/** The API refuses a lone surrogate, in this request and every later one. */
const lineOf = (record: Fields): string =>
  `${jsonText(record, undefined, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value))}\n`;

const tokensIn = (messages: Message[]): number => messages.reduce((sum, message) => sum + tokensOf(message), 0);

function bodyOf({ role, text, images }: Message, uuid: string): Fields {
  const content = [
    ...images.map(({ mediaType, data }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mediaType, data },
    })),
    ...(text ? [{ type: 'text', text }] : []),
  ];
  if (role === 'user') return { role, content: images.length ? content : text };
  // A real model's name would switch the resumed session to it, and real usage would trigger a compaction.
  return {
    id: `msg_${uuid.replaceAll('-', '')}`,
    type: 'message',
    role,
    model: '<synthetic>',
    content,
    stop_reason: 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0 },
  };
}

/** Older clients need times that strictly increase, so an equal or missing one is a millisecond after the last. */
function clockOf(messages: Message[], end: string | null, now: number): (time: string | null) => string {
  const first = messages.findIndex(({ time }) => time);
  let last =
    first < 0
      ? (Date.parse(end ?? '') || now) - messages.length - 3
      : Date.parse(messages[first]?.time ?? '') - first - 1;
  return (time) => {
    last = Math.max(last + 1, Date.parse(time ?? '') || 0);
    return new Date(last).toISOString();
  };
}

/** A session as a file that Claude Code resumes in `cwd`. The same input gives the same bytes. */
export function transcriptOf(session: Session, sessionId: string, cwd: string, now: number): Transcript {
  const messages = messagesOf(session, cwd);
  if (!messages.length) throw new NothingToContinue('It holds no message to continue from.');
  const start = tailStart(messages);
  const firstCall = messages.find(({ role, carries }, index) => index >= start && role === 'assistant' && carries);
  if (firstCall) firstCall.text = paragraphs(prefaceOf(session, cwd), firstCall.text);

  const clock = clockOf(messages, session.updatedAt, now);
  const shared = {
    isSidechain: false,
    userType: 'external',
    entrypoint: 'cursor-migrated',
    cwd,
    sessionId,
    gitBranch: session.branch ?? undefined,
  };
  const lines: string[] = [];
  const times: string[] = [];
  let leafUuid: string | null = null;
  const chain = (time: string | null, record: (uuid: string) => Fields): void => {
    const uuid = idOf(`${sessionId} ${lines.length}`).replace(
      /^(.{14}).(.{4})./,
      (_, start, middle) => `${start}4${middle}8`,
    );
    const copiedFrom = lines.length ? undefined : { source: session.source, id: session.id };
    times.push(clock(time));
    lines.push(lineOf({ parentUuid: leafUuid, ...shared, uuid, timestamp: times.at(-1), copiedFrom, ...record(uuid) }));
    leafUuid = uuid;
  };
  const addMessage = (message: Message): void => {
    const { role, carries, time } = message;
    const origin = role === 'user' && !carries ? { kind: 'human' } : undefined;
    chain(time, (uuid) => ({ type: role, origin, carries, message: bodyOf(message, uuid) }));
  };

  const earlier = messages.slice(0, start);
  earlier.forEach(addMessage);
  if (start) {
    const compactMetadata = {
      trigger: 'manual',
      preTokens: tokensIn(earlier),
    };
    const boundary = {
      type: 'system',
      subtype: 'compact_boundary',
      content: 'Conversation compacted',
      level: 'info',
      compactMetadata,
    };
    chain(null, () => ({ ...boundary, parentUuid: null, logicalParentUuid: leafUuid }));
    const content = digestOf(session, messages[start]?.step, `${sessionId}.jsonl`);
    chain(null, () => ({
      type: 'user',
      isCompactSummary: true,
      isVisibleInTranscriptOnly: true,
      message: { role: 'user', content },
    }));
  }
  messages.slice(start).forEach(addMessage);

  const queue = (operation: string, timestamp: string | undefined): string =>
    lineOf({ type: 'queue-operation', operation, timestamp, sessionId });
  const lastPrompt = oneLine(messages.findLast(({ role, carries }) => role === 'user' && !carries)?.text ?? '', 200);
  // The picker reads only the two ends of a file.
  lines.unshift(queue('enqueue', times[0]));
  lines.push(
    lineOf({ type: 'custom-title', customTitle: oneLine(titleOf(session), 200), sessionId }),
    lineOf({ type: 'last-prompt', lastPrompt, leafUuid, sessionId }),
    queue('dequeue', times.at(-1)),
  );
  return { lines, compacted: start, tokens: tokensIn(messages) };
}
