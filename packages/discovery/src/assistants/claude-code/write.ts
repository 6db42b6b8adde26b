import { type Fields, jsonText, oneLine, type Session, titleOf } from '@vibe-replay/model';
import type { Transcript, Writer } from '../../kit/abilities.ts';
import { digestOf } from '../../kit/conversation/context.ts';
import { conversationOf, idOf, tokensIn } from '../../kit/conversation/conversation.ts';
import type { Message } from '../../kit/conversation/messages.ts';
import { resumeCommand, transcriptPath } from './locate.ts';

/** The API refuses a lone surrogate, in this request and every later one. */
const lineOf = (record: Fields): string =>
  `${jsonText(record, undefined, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value))}\n`;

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
  const firstTimed = messages.findIndex(({ time }) => time);
  // The clock starts early enough to give each line before the first known time a millisecond of its own.
  let last =
    firstTimed < 0
      ? (Date.parse(end ?? '') || now) - messages.length - 3
      : Date.parse(messages[firstTimed]?.time ?? '') - firstTimed - 1;
  return (time) => {
    last = Math.max(last + 1, Date.parse(time ?? '') || 0);
    return new Date(last).toISOString();
  };
}

/** An id with the version and variant digits of a random UUID. */
function lineId(sessionId: string, index: number): string {
  const id = idOf(`${sessionId} ${index}`);
  return `${id.slice(0, 14)}4${id.slice(15, 19)}8${id.slice(20)}`;
}

/** A session as a file that Claude Code resumes in `cwd`. */
function transcriptOf(session: Session, sessionId: string, cwd: string, now: number): Transcript {
  const { messages, start } = conversationOf(session, cwd);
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
    const uuid = lineId(sessionId, lines.length);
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
    const content = digestOf(session, messages[start]?.step, `${sessionId}.jsonl, in Claude Code's projects folder`);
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
  // Claude Code's session picker reads only the start and the end of a file, so the title goes last.
  lines.unshift(queue('enqueue', times[0]));
  lines.push(
    lineOf({ type: 'custom-title', customTitle: oneLine(titleOf(session), 200), sessionId }),
    lineOf({ type: 'last-prompt', lastPrompt, leafUuid, sessionId }),
    queue('dequeue', times.at(-1)),
  );
  return { lines, compacted: start, tokens: tokensIn(messages) };
}

export const writer: Writer = { transcriptOf, pathOf: transcriptPath, resumeCommand };
