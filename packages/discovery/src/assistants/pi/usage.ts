import { type Fields, fields, type SessionBuilder, type SessionEvent, string, whole } from '@vibe-replay/model';
import { reportedUsd, usageDraft } from '../../kit/events.ts';

/** Counts the requests of a session and its sub-agents. */
export class Requests {
  private readonly dollars = new Map<string, number>();

  constructor(private readonly builder: SessionBuilder) {}

  /** The client writes 0 where it knows no price, and a total without those requests would mislead. */
  get costUsd(): number | null {
    const all = [...this.dollars.values()];
    return all.includes(0) ? null : reportedUsd(all.reduce((sum, each) => sum + each, 0));
  }

  /** `report` is a reply, or an entry whose summary a model wrote. Says whether it has any tokens. */
  add(entryId: string, time: string | null, report: Fields, event: SessionEvent | null): boolean {
    const usage = fields(report.usage);
    const tokens = {
      input: whole(usage.input) ?? 0,
      output: whole(usage.output) ?? 0,
      cacheRead: whole(usage.cacheRead) ?? 0,
      cacheWrite: whole(usage.cacheWrite) ?? 0,
    };
    const model = string(report.model);
    if (model) this.builder.models.add(model);
    if (!Object.values(tokens).some(Boolean)) return false;
    // The id is made of fields that a fork copies unchanged, so that a copied request counts once.
    const id = [entryId, time, ...Object.values(tokens)].join(':');
    const { total } = fields(usage.cost);
    this.dollars.set(id, whole(total) === null ? 0 : Number(total));
    const cacheWrite1h = Math.min(whole(usage.cacheWrite1h) ?? 0, tokens.cacheWrite);
    this.builder.addUsage(usageDraft(id, model, time, { ...tokens, cacheWrite1h }), event);
    return true;
  }
}
