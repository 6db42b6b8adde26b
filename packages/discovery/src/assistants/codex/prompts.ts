import { at, notice, type SessionEvent } from '@vibe-replay/model';
import type { History } from './history.ts';
import type { Position } from './reading.ts';
import type { Said } from './user-text.ts';

/** A message in the user's role is often Codex's own. The event that follows a true prompt confirms it. */
export class Prompts {
  /** How far the current turn is. Old files do not mark their turns. */
  turn: 'closed' | 'started' | 'prompted' = 'closed';
  private hasEvents = false;
  private readonly unconfirmed: { said: Said; isTyped: boolean; line: string; time: string | null }[] = [];

  constructor(
    private readonly thread: Position,
    private readonly history: History,
  ) {}

  add(said: Said, line = this.thread.line, time = this.thread.time): void {
    if (said.is === 'context') return;
    const base = at(this.thread.newId(line), time);
    const midTurn = this.turn === 'prompted';
    const event: SessionEvent =
      said.is === 'shell'
        ? { type: 'command', ...base, kind: 'shell', text: said.text, images: [], output: said.output }
        : said.is === 'notice'
          ? notice(base.id, time, 'info', said.label, said.text)
          : { type: 'prompt', ...base, text: said.text, images: this.thread.addImages(said.imageUrls), midTurn };
    this.history.push(event);
    if (said.is === 'shell' || midTurn) return;
    this.history.markTurn();
    if (this.turn === 'started') this.turn = 'prompted';
  }

  /** The model's copy of a message. */
  offer(said: Said, isTyped: boolean): void {
    if (said.is === 'shell' || said.is === 'context') this.add(said);
    else this.unconfirmed.push({ said, isTyped, line: this.thread.line, time: this.thread.time });
  }

  confirm(said: Said): void {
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
