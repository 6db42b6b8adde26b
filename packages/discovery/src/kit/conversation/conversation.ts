import { type Fields, jsonText, oneLine, type Session, titleOf, UserError } from '@vibe-replay/model';
import { sha256 } from '@vibe-replay/platform';
import type { Transcript } from '../abilities.ts';
import { paragraphs } from './call-text.ts';
import { digestOf, tailStart, tokensOf } from './context.ts';
import type { ImageLimits } from './image-limits.ts';
import { type Message, messagesOf, prefaceOf } from './messages.ts';

export type TimedMessage = Message & { time: string };

/** Stands for the messages that do not fit the model's context. */
export interface Digest {
  text: string;
  /** It has two moments, since some clients record a boundary and then the summary. */
  startedAt: string;
  time: string;
}

/** A session as plain messages, which a writer puts into its assistant's format. Their times strictly increase. */
export interface Conversation {
  /** These stay in the file, behind the digest. */
  earlier: TimedMessage[];
  digest: Digest | null;
  /** These are sent to the model. */
  tail: TimedMessage[];
  about: Omit<Transcript, 'lines'>;
}

/** What a conversation is built for. */
export interface Setting {
  cwd: string;
  now: number;
  imageLimits: ImageLimits;
  /** Tells the model where to find what the digest leaves out. */
  whereInFull: string;
}

export class NothingToContinue extends UserError {}

/** The first 32 digits of a text's SHA-256, grouped as a UUID. */
export const idOf = (text: string): string =>
  sha256(text).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');

/** The same, with the version and variant digits of a random UUID. */
export function uuidOf(text: string): string {
  const id = idOf(text);
  return `${id.slice(0, 14)}4${id.slice(15, 19)}8${id.slice(20)}`;
}

/** An API refuses a lone surrogate, in this request and every later one. */
export const wellFormedJson = (record: Fields): string =>
  jsonText(record, undefined, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value));

export const lineOf = (record: Fields): string => `${wellFormedJson(record)}\n`;

export const tokensIn = (messages: Message[]): number => messages.reduce((sum, message) => sum + tokensOf(message), 0);

/** Clients order messages by time, so an equal or missing one is a millisecond after the last. */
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

export function conversationOf(session: Session, { cwd, now, imageLimits, whereInFull }: Setting): Conversation {
  const messages = messagesOf(session, cwd, imageLimits);
  if (!messages.length) throw new NothingToContinue('It holds no message to continue from.');
  const start = tailStart(messages, imageLimits);
  const firstCall = messages.slice(start).find(({ role, carries }) => role === 'assistant' && carries);
  if (firstCall) firstCall.text = paragraphs(prefaceOf(session, cwd), firstCall.text);

  const clock = clockOf(messages, session.updatedAt, now);
  const timed = (message: Message): TimedMessage => ({ ...message, time: clock(message.time) });
  const earlier = messages.slice(0, start).map(timed);
  const digest = start
    ? { text: digestOf(session, messages[start]?.step, whereInFull), startedAt: clock(null), time: clock(null) }
    : null;
  const tail = messages.slice(start).map(timed);
  const startedAt = (earlier[0] ?? tail[0])?.time ?? '';
  const title = oneLine(titleOf(session), 200);
  return { earlier, digest, tail, about: { title, startedAt, compacted: start, tokens: tokensIn(messages) } };
}
