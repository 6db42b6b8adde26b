import {
  type Fields,
  fields,
  isFields,
  type SessionBuilder,
  type SessionEvent,
  string,
  type Tokens,
  type UsageDraft,
  whole,
} from '@vibe-replay/model';
import { usageDraft } from '../../kit/events.ts';

/** Where in its thread a request was reported. */
export interface Moment {
  /** Names the thread and turn, in the same way in every copy of them. */
  turn: string;
  model: string | null;
  /** The service tier that the thread is set to. A request's own report overrides it. */
  tier: string | null;
  time: string | null;
  event: SessionEvent | null;
}

/** Codex's input includes the cached tokens, and its output the reasoning. `before` makes a total into one request. */
function tokensOf(usage: Fields, before: Fields = {}): Tokens {
  const count = (key: string): number => Math.max(0, (whole(usage[key]) ?? 0) - (whole(before[key]) ?? 0));
  const [cacheRead, cacheWrite] = [count('cached_input_tokens'), count('cache_write_input_tokens')];
  const input = Math.max(0, count('input_tokens') - cacheRead - cacheWrite);
  return { input, output: count('output_tokens'), cacheRead, cacheWrite };
}

const keyOf = (usage: Fields): string => Object.values(tokensOf(usage)).join(':');

type Request = [UsageDraft, SessionEvent | null];

function requestOf(id: string, tokens: Tokens, { turn, model, tier, time, event }: Moment): Request {
  return [usageDraft(`${turn}:${id}`, model, time, { ...tokens, fast: tier === 'priority' || tier === 'fast' }), event];
}

/** Recent versions report each request in two ways, and older ones repeat a running total. Each is counted once. */
export class Requests {
  private total: Fields | null = null;
  private recorded: Request[] = [];
  private counted: Request[] = [];

  constructor(private readonly builder: SessionBuilder) {}

  /** A `token_usage_record`. */
  record({ usage, response_id, model, service_tier, thread_token_usage }: Fields, moment: Moment): void {
    if (!isFields(usage)) return;
    const id = string(response_id) || `${keyOf(fields(thread_token_usage))}:${this.recorded.length}`;
    const tier = string(service_tier) ?? moment.tier;
    this.recorded.push(requestOf(id, tokensOf(usage), { ...moment, tier, model: string(model) ?? moment.model }));
  }

  /** A `token_count`. Without a moment it is part of another thread's history, and only sets the total. */
  count({ info, service_tier }: Fields, moment: Moment | null): void {
    const { total_token_usage: total, last_token_usage: last } = fields(info);
    if (!isFields(total)) return;
    const before = this.total;
    this.total = total;
    if (!moment || (before && keyOf(before) === keyOf(total))) return;
    const tokens = isFields(last) ? tokensOf(last) : tokensOf(total, before ?? {});
    const tier = string(service_tier) ?? moment.tier;
    if (Object.values(tokens).some(Boolean)) this.counted.push(requestOf(keyOf(total), tokens, { ...moment, tier }));
  }

  /** Versions can take turns on one file, so the choice is made for each turn. */
  endTurn(): void {
    for (const [draft, event] of this.recorded.length ? this.recorded : this.counted)
      this.builder.addUsage(draft, event);
    [this.recorded, this.counted] = [[], []];
  }
}
