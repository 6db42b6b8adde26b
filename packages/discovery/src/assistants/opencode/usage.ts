import { type Fields, fields, type SessionBuilder, type SessionEvent, string, whole } from '@vibe-replay/model';
import { reportedUsd, usageDraft } from '../../kit/events.ts';
import { type Info, type Message, partsOfType } from './records.ts';

/**
 * Before 1.3.16, `output` included the reasoning. A session's version is only that of its start, so a request's
 * own figures come first.
 */
function outputOf(tokens: Fields, isOld: boolean): number {
  const count = (value: unknown): number => whole(value) ?? 0;
  const output = count(tokens.output);
  const reasoning = count(tokens.reasoning);
  const sum = count(tokens.input) + count(fields(tokens.cache).read) + count(fields(tokens.cache).write) + output;
  const isIncluded = tokens.total === sum || (isOld && tokens.total !== sum + reasoning && reasoning <= output);
  return isIncluded ? output : count(output + reasoning);
}

/** Builds that are not releases have the version `0.0.0-…` or `local`. */
const isBefore1316 = (version: string): boolean =>
  /^(?!0\.0\.0)\d/.test(version) && version.localeCompare('1.3.16', 'en', { numeric: true }) < 0;

/** Counts the requests of a session and its sub-agents. */
export class Requests {
  private dollars = 0;
  private readonly ids = new Set<string>();
  /** A fork opens with copies of its original's messages, under new ids and with their old times. */
  private readonly forkedAt: string;

  constructor(
    private readonly builder: SessionBuilder,
    { title, createdAt, forkOf }: Info,
  ) {
    this.forkedAt = ((forkOf || / \(fork #\d+\)$/.test(title)) && createdAt) || '';
    if (this.forkedAt && !forkOf) builder.note('This session is a fork, and its original is not recorded.');
  }

  get costUsd(): number | null {
    return reportedUsd(this.dollars);
  }

  add(message: Message, version: string, event: SessionEvent | null): void {
    const data = message.data ?? {};
    const isOld = isBefore1316(version) && !data.isReasoningApart;
    const model = string(data.modelID);
    if (model) this.builder.models.add(model);
    // A step repeats its message's figures. Older clients put many steps in a message, which has only the last one's tokens.
    const steps = partsOfType(message, 'step-finish');
    for (const report of steps.length > (data.tokens ? 1 : 0) ? steps : [data]) {
      const { input, cache } = fields(report.tokens);
      const tokens = {
        input: whole(input) ?? 0,
        output: outputOf(fields(report.tokens), isOld),
        cacheRead: whole(fields(cache).read) ?? 0,
        cacheWrite: whole(fields(cache).write) ?? 0,
      };
      if (whole(report.cost) !== null && (message.time ?? '') >= this.forkedAt) this.dollars += Number(report.cost);
      if (!Object.values(tokens).some(Boolean)) {
        // A reply that is cut off has used tokens, but reports none.
        if (data.error && (event?.type === 'reply' || event?.type === 'thinking')) this.builder.usageIsPartial = true;
        continue;
      }
      // The id is made of fields that a fork copies unchanged, so that a copied request counts once.
      const mark = [whole(fields(data.time).created) ?? message.id, ...Object.values(tokens)].join(':');
      const id = this.ids.has(mark) ? `${mark}:${this.ids.size}` : mark;
      this.ids.add(id);
      this.builder.addUsage(usageDraft(id, model, message.time, tokens), event);
    }
  }
}
