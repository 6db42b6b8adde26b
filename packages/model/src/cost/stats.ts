import { flatten, isMarker, isToolCall, wentWrong } from '../session/events.ts';
import type { Session, SessionEvent, Stats, Tokens, Usage } from '../session/types.ts';

/** A longer silence is taken as the user being away, unless a call was running. */
const IDLE_MS = 5 * 60_000;
/** A call that took longer than this was waiting for approval, not running. */
const LONGEST_CALL_MS = 30 * 60_000;

export function sumTokens(usage: Usage[]): Tokens {
  const total: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  for (const request of usage) {
    total.input += request.input;
    total.output += request.output;
    total.cacheRead += request.cacheRead;
    total.cacheWrite += request.cacheWrite;
  }
  return total;
}

type Priced = Pick<Usage, 'costUsd'>;

const sumPriced = (usage: Priced[]): number => usage.reduce((sum, request) => sum + (request.costUsd ?? 0), 0);

export const toMicroDollars = (usd: number): number => Math.round(usd * 1e6) / 1e6;

/** Null unless every request has a price. */
export const sumCost = (usage: Priced[]): number | null =>
  usage.length && usage.every((request) => request.costUsd !== null) ? toMicroDollars(sumPriced(usage)) : null;

/**
 * Time with idle gaps left out, and the whole span. Null where fewer than two times were recorded.
 * `onActive` hears what each event adds.
 */
export function measureTime(
  events: SessionEvent[],
  onActive?: (event: SessionEvent, ms: number) => void,
): Pick<Stats, 'activeMs' | 'elapsedMs'> {
  let gaps = 0;
  const spans: { event: SessionEvent; start: number; end: number; gaps: number }[] = [];
  for (const event of flatten(events)) {
    if (isMarker(event)) gaps++;
    if (!event.time) continue;
    const start = Date.parse(event.time);
    const duration = (isToolCall(event) && event.durationMs) || 0;
    const waitsForUser = isToolCall(event) && (event.kind === 'question' || event.kind === 'plan');
    const longest = waitsForUser ? IDLE_MS : LONGEST_CALL_MS;
    spans.push({ event, start, end: start + (duration <= longest ? duration : 0), gaps });
  }
  spans.sort((a, b) => a.start - b.start);
  const first = spans[0];
  if (!first || spans.length < 2) return { activeMs: null, elapsedMs: null };
  let activeMs = 0;
  let reached = first.start;
  let previous = first;
  const add = (event: SessionEvent, ms: number): void => {
    activeMs += ms;
    if (ms) onActive?.(event, ms);
  };
  for (const span of spans) {
    // While a call runs in the background, the time belongs to the steps that are taken meanwhile.
    add(previous.event, Math.min(reached, span.start) - previous.start);
    const pause = span.start - reached;
    if (pause > 0 && pause <= IDLE_MS && span.gaps === previous.gaps) add(span.event, pause);
    reached = Math.max(reached, span.end);
    previous = span;
  }
  add(previous.event, reached - previous.start);
  return { activeMs, elapsedMs: reached - first.start };
}

function measure(session: Session): Stats {
  const { events, usage } = session;
  const calls = events.filter(isToolCall);
  const priced = sumCost(usage);
  // A fork's own total includes its parent's, so it cannot stand in.
  const reported = session.forkOf ? null : session.reportedCostUsd;
  const output = new Map(session.models.map((model) => [model, 0]));
  for (const request of usage) {
    if (request.model) output.set(request.model, (output.get(request.model) ?? 0) + request.output);
  }
  const unpriced = usage.filter((request) => request.costUsd === null);
  return {
    prompts: events.filter((event) => event.type === 'prompt').length,
    toolCalls: calls.length,
    toolErrors: calls.filter(wentWrong).length,
    tokens: usage.length ? sumTokens(usage) : null,
    costUsd: priced ?? reported,
    costBasis: priced !== null ? 'prices' : reported !== null ? 'client' : null,
    lowerBound: session.usageIsPartial && usage.length > 0,
    pricedCostUsd: unpriced.length < usage.length ? toMicroDollars(sumPriced(usage)) : null,
    unpricedModels: [...new Set(unpriced.map(({ model, fast }) => `${model ?? 'unknown'}${fast ? ' (fast)' : ''}`))],
    models: [...output].sort((a, b) => b[1] - a[1]).map(([model]) => model),
    ...measureTime(events),
  };
}

/** A finished session is never changed, and its writer and its report both ask. */
const measured = new WeakMap<Session, Stats>();

export function statsOf(session: Session): Stats {
  const stats = measured.get(session) ?? measure(session);
  measured.set(session, stats);
  return stats;
}
