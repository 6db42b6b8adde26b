import { at, type SessionEvent, whole } from '@vibe-replay/model';
import { copyKeyOf } from '../../kit/values.ts';

/** A thread's events, of which Codex can take back the last ones. */
export class History {
  readonly events: SessionEvent[] = [];
  /** The ordinal of the record being read. */
  ordinal = 0;
  private readonly ordinals: number[] = [];
  private turnStarts: number[] = [];
  private readonly counts = new Map<string, number>();
  private promptLengths = 0;

  /** `place` gives the thread and turn being read, in the same way in every copy of them. */
  constructor(private readonly place: () => { thread: string; turn: string }) {}

  /** A fork gives what it copies new lines and times, so a step is known by its position in its turn. */
  private copyKeyOf(event: SessionEvent): number {
    const { thread, turn } = this.place();
    // Old turns have no id. The length of their prompts tells a fork's turns from those that its parent went on to.
    if (event.type === 'prompt') this.promptLengths += event.text.length;
    const kind = `${thread} ${turn || this.promptLengths} ${event.type}`;
    const count = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, count);
    return copyKeyOf(`${kind} ${count}`);
  }

  push(event: SessionEvent): void {
    event.copyKey = this.copyKeyOf(event);
    this.events.push(event);
    this.ordinals.push(this.ordinal);
  }

  pop(): void {
    this.events.pop();
    this.ordinals.pop();
  }

  /** The last event opened a turn. */
  markTurn(): void {
    this.turnStarts.push(this.events.length - 1);
  }

  /** A legacy file says how many turns to drop. */
  rollBack(turns: unknown): void {
    const count = Math.min(whole(turns) ?? 0, this.turnStarts.length);
    if (count) this.abandonFrom(this.turnStarts.at(-count) ?? 0);
  }

  /** A paginated thread goes on in a new file, which names the first record to drop. */
  revertTo(ordinal: number): void {
    const index = this.ordinals.findIndex((each) => each >= ordinal);
    if (index >= 0) this.abandonFrom(index);
  }

  private abandonFrom(index: number): void {
    const undone = this.events.splice(index).flatMap((event) => (event.type === 'abandoned' ? event.events : event));
    const [first] = undone;
    if (!first) return;
    this.events.push({ type: 'abandoned', ...at(`${first.id}:abandoned`, first.time), events: undone });
    this.ordinals.length = this.events.length;
    this.turnStarts = this.turnStarts.filter((start) => start < index);
  }
}
