import { type Fields, fields, type SessionBuilder, type SessionEvent, string, whole } from '@vibe-replay/model';
import { type Info, type Message, partsOfType } from './records.ts';

/** Counts the requests of a session and its sub-agents. */
export class Requests {
  private dollars = 0;
  private readonly ids = new Set<string>();
  /** A fork opens with copies of its original's messages, under new ids and with their old times. */
  private readonly forkedAt: string;

  constructor(
    private readonly builder: SessionBuilder,
    { title, createdAt }: Info,
  ) {
    this.forkedAt = (/ \(fork #\d+\)$/.test(title) && createdAt) || '';
    if (this.forkedAt) builder.note('This session is a fork, and its original is not recorded.');
  }

  /** The client writes 0 where it knows no price. */
  get costUsd(): number | null {
    return Math.round(this.dollars * 1e6) / 1e6 || null;
  }

  add(message: Message, data: Fields, event: SessionEvent | null): void {
    const model = string(data.modelID);
    if (model) this.builder.models.add(model);
    // A step repeats its message's figures. Older clients put many steps in a message, which has only the last one's tokens.
    const steps = partsOfType(message, 'step-finish');
    for (const report of steps.length > (data.tokens ? 1 : 0) ? steps : [data]) {
      const { input, output, reasoning, cache } = fields(report.tokens);
      const tokens = {
        input: whole(input) ?? 0,
        output: whole((whole(output) ?? 0) + (whole(reasoning) ?? 0)) ?? 0,
        cacheRead: whole(fields(cache).read) ?? 0,
        cacheWrite: whole(fields(cache).write) ?? 0,
      };
      if (whole(report.cost) !== null && (message.time ?? '') >= this.forkedAt) this.dollars += Number(report.cost);
      if (!Object.values(tokens).some(Boolean)) continue;
      // Made of what a fork's copy keeps.
      const mark = [whole(fields(data.time).created) ?? message.id, ...Object.values(tokens)].join(':');
      const id = this.ids.has(mark) ? `${mark}:${this.ids.size}` : mark;
      this.ids.add(id);
      this.builder.addUsage(
        { id, model, time: message.time, ...tokens, cacheWrite1h: 0, webSearches: 0, fast: false },
        event,
      );
    }
  }
}
