import { at, notice, type SessionEvent } from '@vibe-replay/model';
import { promptEvent } from '../../kit/events.ts';
import type { History } from './history.ts';
import type { Position } from './reading.ts';
import type { Said } from './user-text.ts';

/** Whether it reaches the model outside the user's turns, with no event to confirm it. */
const isAside = (said: Said): boolean =>
  (said.is === 'command' && said.kind === 'shell') || (said.is === 'automated' && said.role === 'aside');

/** A message in the user's role is often Codex's own. The event that follows a true prompt confirms it. */
export class Prompts {
  /** How far the current turn is. Old files do not mark their turns. */
  turn: 'closed' | 'started' | 'prompted' = 'closed';
  private hasEvents = false;
  private readonly unconfirmed: { said: Said; isTyped: boolean; line: string; time: string | null }[] = [];

  constructor(
    private readonly thread: Position,
    private readonly history: History,
    private readonly isAgent: boolean,
  ) {}

  private eventOf(said: Exclude<Said, { is: 'context' }>, id: string, time: string | null): SessionEvent {
    if (said.is === 'command')
      return { type: 'command', ...at(id, time), kind: said.kind, text: said.text, images: [], output: said.output };
    const images = said.is === 'prompt' ? this.thread.addImages(said.imageUrls) : [];
    const prompt = promptEvent(id, time, said.text, images, this.turn === 'prompted');
    if (said.is === 'prompt' && !this.isAgent) return prompt;
    // What a sub-agent is told in the user's role comes from its parent.
    const { role, label } = said.is === 'prompt' ? { role: 'brief', label: 'Message from the parent agent' } : said;
    const isRequest = role === 'brief' && !this.history.events.some(({ type }) => type === 'prompt');
    if (isRequest) return { ...prompt, delegated: true };
    return { ...notice(id, time, 'automated', label, said.text), ...('unprompted' in said && { unprompted: true }) };
  }

  add(said: Said, line = this.thread.line, time = this.thread.time): void {
    if (said.is === 'context') return;
    this.history.push(this.eventOf(said, this.thread.newId(line), time));
    if (isAside(said) || this.turn === 'prompted') return;
    this.history.markTurn();
    if (this.turn === 'started') this.turn = 'prompted';
  }

  /** The model's copy of a message. */
  offer(said: Said, isTyped: boolean): void {
    if (said.is === 'context' || isAside(said)) this.add(said);
    else this.unconfirmed.push({ said, isTyped, line: this.thread.line, time: this.thread.time });
  }

  confirm(said: Said): void {
    const last = this.history.events.at(-1);
    if (said.is === 'automated' && isAside(said) && last?.type === 'notice' && last.detail === said.text) return;
    const twin = this.unconfirmed.splice(0).at(-1);
    this.hasEvents = true;
    // An attached file is a path in the event, and a picture only in the model's copy.
    const imageUrls = twin?.said.is === 'prompt' ? twin.said.imageUrls : [];
    const text = said.is === 'prompt' ? said.text : '';
    this.add(imageUrls.length ? { is: 'prompt', text, imageUrls } : said, twin?.line);
  }

  /** No event will come now. Old and trimmed files have none at all, so there the model's copy has to do. */
  settle(eventMayBeLost = false): void {
    for (const { said, isTyped, line, time } of this.unconfirmed.splice(0)) {
      const last = this.history.events.at(-1);
      const isRepeat = this.hasEvents && last?.type === 'prompt' && 'text' in said && last.text === said.text;
      if ((eventMayBeLost || isTyped || !this.hasEvents) && !isRepeat) this.add(said, line, time);
    }
  }
}
