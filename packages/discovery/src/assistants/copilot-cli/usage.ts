import {
  type Fields,
  fields,
  grouped,
  records,
  type SessionBuilder,
  type SessionEvent,
  type Tokens,
  type UsageDraft,
  whole,
} from '@vibe-replay/model';
import { usageDraft } from '../../kit/events.ts';

const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;
const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
/** The client counts billionths of an AI credit, which is a cent. */
const UNITS_IN_A_DOLLAR = 1e11;

interface Request {
  draft: UsageDraft;
  event: SessionEvent | null;
  /** Whether its input was recorded too. */
  isComplete: boolean;
}

/** `inputTokens` includes what was read from and written to the cache. A compaction has its writes only in its bill. */
function tokensOf(usage: Fields): Tokens {
  const billed = records(fields(usage.copilotUsage).tokenDetails).find(({ tokenType }) => tokenType === 'cache_write');
  const cacheRead = whole(usage.cacheReadTokens) ?? 0;
  const cacheWrite = whole(billed?.tokenCount ?? usage.cacheWriteTokens) ?? 0;
  const input = whole((whole(usage.inputTokens) ?? 0) - cacheRead - cacheWrite) ?? 0;
  return { input, output: whole(usage.outputTokens) ?? 0, cacheRead, cacheWrite };
}

const sumOf = (requests: Request[], kind: keyof Tokens): number =>
  requests.reduce((sum, { draft }) => sum + draft[kind], 0);

/** A reply records only its output tokens. The others come as a total for each model, when the client exits. */
export class Requests {
  costUsd: number | null = null;
  /** The requests since the client last started. */
  private run: Request[] = [];
  private readonly lastTotals = new Map<string, Tokens>();

  constructor(private readonly builder: SessionBuilder) {}

  add(id: string, time: string | null, model: string | null, usage: Fields, event: SessionEvent | null): Request {
    const draft = usageDraft(id, model, time, tokensOf(usage));
    const request = { draft, event, isComplete: usage.inputTokens !== undefined };
    if (!request.isComplete) draft.inputInferred = true;
    this.run.push(request);
    return request;
  }

  /** The bill goes on across a resume. */
  takeBill({ totalNanoAiu }: Fields): void {
    const units = whole(totalNanoAiu);
    if (units) this.costUsd = Math.round((units / UNITS_IN_A_DOLLAR) * 1e6) / 1e6;
  }

  /** Shares out what the totals of a `session.shutdown` hold beyond what the run's requests recorded. */
  settle(id: string, time: string | null, modelMetrics: Fields): void {
    const byModel = grouped(this.run, ({ draft }) => draft.model);
    for (const [model, metrics] of Object.entries(modelMetrics)) {
      const own = byModel.get(model) ?? [];
      const total = this.totalOfRun(model, tokensOf(fields(fields(metrics).usage)), own);
      const rest = (kind: keyof Tokens): number => Math.max(total[kind] - sumOf(own, kind), 0);
      if (!KINDS.some(rest)) continue;
      const takers = own.filter(({ isComplete }) => !isComplete);
      if (!takers.length) takers.push(this.add(`${id}:${model}`, time, model, {}, null));
      for (const kind of KINDS) {
        const amount = rest(kind);
        takers.forEach(({ draft }, index) => {
          draft[kind] += Math.floor(amount / takers.length) + Number(index < amount % takers.length);
        });
      }
      for (const request of takers) request.isComplete = true;
      this.builder.note('Copilot CLI records input tokens only as totals, which are spread evenly over the requests.');
    }
    this.endRun();
  }

  /** After a resume, totals may go on from the last ones or start again. The replies' output tokens tell which. */
  private totalOfRun(model: string, total: Tokens, own: Request[]): Tokens {
    const last = this.lastTotals.get(model) ?? NO_TOKENS;
    this.lastTotals.set(model, total);
    const added = { ...total };
    for (const kind of KINDS) added[kind] -= last[kind];
    return KINDS.every((kind) => added[kind] >= sumOf(own, kind)) ? added : total;
  }

  endRun(): void {
    for (const { draft, event, isComplete } of this.run) {
      if (draft.model) this.builder.models.add(draft.model);
      if (KINDS.some((kind) => draft[kind])) this.builder.addUsage(draft, event);
      if (isComplete) continue;
      this.builder.usageIsPartial = true;
      this.builder.note('Copilot CLI records input tokens only when it exits, so those of some requests are missing.');
    }
    this.run = [];
  }
}
