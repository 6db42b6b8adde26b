import { sumCost, sumTokens } from '../cost/stats.ts';
import { flatten, isToolCall, liveEvents, mainStep, wentWrong } from '../session/events.ts';
import { grouped } from '../session/grouped.ts';
import type { Session, SessionEvent, Tokens, ToolKind, Usage } from '../session/types.ts';
import { type CallSummary, summariseCall } from '../story/call-summary.ts';
import type { Task } from '../tasks/tasks.ts';
import { oneLine } from '../text/text.ts';
import { inputOf, taskAt } from './figures.ts';

/** A share of the session's usage. `step` is where it starts. */
export interface Spend {
  label: string;
  step: string | null;
  requests: number;
  tokens: Tokens;
  costUsd: number | null;
}

export interface ToolUse {
  name: string;
  kind: ToolKind;
  calls: number;
  failures: number;
  /** The first failure, or else the first call. */
  step: string;
}

export interface Insights {
  byModel: Spend[];
  byTask: (Spend & { activeMs: number | null; calls: number })[];
  /** The main thread first. Empty without sub-agents. */
  byAgent: Spend[];
  /** Null where no caching was recorded. The saving is after the premium paid for writing to the cache. */
  cache: { hitRate: number; savedUsd: number | null } | null;
  /** The main thread's input at each request. A long session keeps the highest and lowest of each stretch. */
  context: { step: string; tokens: number }[];
  compactions: string[];
  tools: ToolUse[];
  slowest: (CallSummary & { step: string; kind: ToolKind; durationMs: number })[];
}

const CONTEXT_STRETCHES = 200;
const SLOWEST_CALLS = 8;

const spend = (label: string, step: string | null, usage: Usage[] = []): Spend => ({
  label,
  step,
  requests: usage.length,
  tokens: sumTokens(usage),
  costUsd: usage.length ? sumCost(usage) : null,
});

const mostFirst = (a: Spend, b: Spend): number =>
  (b.costUsd ?? 0) - (a.costUsd ?? 0) || inputOf(b.tokens) - inputOf(a.tokens);

function byAgent(events: SessionEvent[], usage: Usage[]): Spend[] {
  const groups = grouped(usage, (request) => request.agent);
  const agents = flatten(events).flatMap((event) =>
    'task' in event && groups.has(event.step)
      ? [spend(oneLine(event.task || event.brief, 120), event.step, groups.get(event.step))]
      : [],
  );
  return agents.length
    ? [spend('Main thread', events[0]?.step ?? null, groups.get(null)), ...agents.sort(mostFirst)]
    : [];
}

function cacheOf(usage: Usage[]): Insights['cache'] {
  const tokens = sumTokens(usage);
  if (tokens.cacheRead + tokens.cacheWrite === 0) return null;
  const [paid, without] = [sumCost(usage), sumCost(usage.map((request) => ({ costUsd: request.uncachedCostUsd })))];
  return {
    hitRate: tokens.cacheRead / inputOf(tokens),
    savedUsd: paid === null || without === null ? null : without - paid,
  };
}

function contextOf(usage: Usage[]): Insights['context'] {
  const steps = new Set<string>();
  // An advisor's request shares its step with the one that consulted it, which comes first.
  const points = usage
    .filter(({ inputInferred }) => !inputInferred)
    .filter(({ step }) => step && !step.includes('.') && !steps.has(step) && steps.add(step))
    .map((request) => ({ step: request.step ?? '', tokens: inputOf(request) }))
    .sort((a, b) => Number(a.step) - Number(b.step));
  const size = Math.ceil(points.length / CONTEXT_STRETCHES);
  if (size <= 2) return points;
  return [...grouped([...points.entries()], ([index]) => Math.floor(index / size)).values()].flatMap((stretch) => {
    const sizes = stretch.map(([, point]) => point.tokens);
    const kept = [sizes.indexOf(Math.max(...sizes)), sizes.indexOf(Math.min(...sizes))];
    return stretch.flatMap(([, point], index) => (kept.includes(index) ? [point] : []));
  });
}

/** Where the time and the money went. */
export function insightsOf({ events, usage }: Session, tasks: Task[]): Insights {
  const calls = liveEvents(events).filter(isToolCall);
  const usageByTask = grouped(usage, (request) => (request.step ? taskAt(tasks, request.step) : -1));
  return {
    byModel: [...grouped(usage, (request) => request.model ?? 'Unknown model')]
      .map(([model, requests]) => spend(model, requests.find((request) => request.step)?.step ?? null, requests))
      .sort(mostFirst),
    byTask: tasks.map(({ title, step, calls, activeMs, costUsd }, index) => ({
      ...spend(title, step, usageByTask.get(index)),
      costUsd,
      activeMs,
      calls,
    })),
    byAgent: byAgent(events, usage),
    cache: cacheOf(usage),
    context: contextOf(usage),
    compactions: events.filter((event) => event.type === 'compaction').map((event) => event.step),
    tools: [...grouped(calls, (call) => call.name)]
      .map(([name, uses]) => {
        const failures = uses.filter(wentWrong);
        const { kind = 'other', step = '1' } = failures[0] ?? uses[0] ?? {};
        return { name, kind, calls: uses.length, failures: failures.length, step };
      })
      .sort((a, b) => b.calls - a.calls || mainStep(a.step) - mainStep(b.step)),
    // Plans and questions only wait for the user.
    slowest: calls
      .filter((call) => call.durationMs && call.kind !== 'plan' && call.kind !== 'question')
      .sort((a, b) => (b.durationMs ?? 0) - (a.durationMs ?? 0))
      .slice(0, SLOWEST_CALLS)
      .map((call) => ({ ...summariseCall(call), step: call.step, kind: call.kind, durationMs: call.durationMs ?? 0 })),
  };
}
