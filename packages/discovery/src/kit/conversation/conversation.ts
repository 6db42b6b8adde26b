import { type Session, UserError } from '@vibe-replay/model';
import { sha256 } from '@vibe-replay/platform';
import { paragraphs } from './call-text.ts';
import { tailStart, tokensOf } from './context.ts';
import { type Message, messagesOf, prefaceOf } from './messages.ts';

/** A session as plain messages, which a writer puts into its assistant's format. */
export interface Conversation {
  messages: Message[];
  /** The first message that the model is sent. The writer puts a digest in place of those before it. */
  start: number;
}

export class NothingToContinue extends UserError {}

/** The first 32 digits of a text's SHA-256, grouped as a UUID. */
export const idOf = (text: string): string =>
  sha256(text).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');

export const tokensIn = (messages: Message[]): number => messages.reduce((sum, message) => sum + tokensOf(message), 0);

export function conversationOf(session: Session, cwd: string): Conversation {
  const messages = messagesOf(session, cwd);
  if (!messages.length) throw new NothingToContinue('It holds no message to continue from.');
  const start = tailStart(messages);
  const firstCall = messages.slice(start).find(({ role, carries }) => role === 'assistant' && carries);
  if (firstCall) firstCall.text = paragraphs(prefaceOf(session, cwd), firstCall.text);
  return { messages, start };
}
