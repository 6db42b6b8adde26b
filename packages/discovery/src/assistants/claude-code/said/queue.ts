import { type Fields, fields, isoTime, type Prompt, type SessionEvent, string } from '@vibe-replay/model';
import { promptEvent } from '../../../kit/events.ts';
import { userTextsOf } from './user-text.ts';

/**
 * What was typed while the assistant worked. Newer clients write each such prompt as an attachment when they deliver
 * it. Older ones record only that it entered their queue, and that something was then removed from there.
 */
export class Queue {
  private waiting: Prompt[] = [];
  private readonly delivered: Prompt[][] = [];
  private hasAttachments = false;
  /** Whether the assistant has spoken since the latest delivery. */
  private isAnswered = false;

  /** The prompts that this record delivered. The list is emptied again if the transcript has them elsewhere. */
  take(record: Fields, id: string): Prompt[] {
    const { operation, content, timestamp } = record;
    if (operation === 'enqueue') {
      // The client queues its own notices too, as tags or JSON. A command waits for the end of the turn.
      const text = /^\s*(?:[<{!]|\/[\w:-]+(?:\s|$))/.test(string(content) ?? '') ? '' : content;
      const [said] = userTextsOf({ type: 'user', message: { content: text } });
      if (said?.is === 'prompt') this.waiting.push(promptEvent(id, isoTime(timestamp), said.text, [], true));
      return [];
    }
    // Any other operation makes an ordinary prompt of it, or gives it back to the user.
    const taken = operation === 'remove' ? this.waiting : [];
    this.waiting = [];
    if (taken.length) {
      this.delivered.push(taken);
      this.isAnswered = false;
    }
    return taken;
  }

  /** Hears each line of the conversation, since one of them may deliver the prompt after all. */
  see(record: Fields, events: SessionEvent[]): void {
    this.hasAttachments ||= fields(record.attachment).type === 'queued_command';
    const latest = this.delivered.at(-1) ?? [];
    const [event] = events;
    if (event?.type === 'prompt' && latest.some(({ text }) => event.text.includes(text)) && !this.isAnswered)
      latest.length = 0;
    this.isAnswered ||= record.type === 'assistant';
  }

  finish(): void {
    if (this.hasAttachments) for (const prompts of this.delivered) prompts.length = 0;
  }
}
