import type { Listing } from '@vibe-replay/discovery';
import {
  flatten,
  liveEvents,
  measureTime,
  requestKey,
  type Session,
  type SessionEvent,
  wentWrong,
} from '@vibe-replay/model';
import { hashOf } from '../hash.ts';
import { isCopied, originOf } from './copied.ts';
import { identityOf } from './identity.ts';
import { linesByStep } from './lines.ts';

const REQUEST = [
  'id',
  'time',
  'model',
  'tool',
  'branch',
  'input',
  'output',
  'cacheRead',
  'cacheWrite',
  'cacheWrite1h',
  'webSearches',
  'fast',
  'costUsd',
  'uncachedCostUsd',
] as const;
const ACTIVITY = [
  'id',
  'time',
  'model',
  'tool',
  'branch',
  'isCopied',
  'activeMs',
  'prompts',
  'toolCalls',
  'toolErrors',
  'compactions',
  'linesAdded',
  'linesRemoved',
] as const;

type Columns<Names extends readonly string[]> = Record<Names[number], Float64Array>;

/**
 * A session's requests and steps, as columns of numbers, so that totals over years take milliseconds.
 * An `id` is equal in a fork. NaN stands for what was not recorded, and `model`, `tool` and `branch` are
 * positions in `names`.
 */
export interface Ledger {
  names: string[];
  requests: Columns<typeof REQUEST>;
  activity: Columns<typeof ACTIVITY>;
  startedAt: string | null;
  forkOf: string | null;
  usageIsPartial: boolean;
  /** What could not be read of it. */
  warnings: string[];
  reportedCostUsd: number | null;
}

const columns = <Names extends readonly string[]>(names: Names, length: number): Columns<Names> =>
  Object.fromEntries(names.map((name) => [name, new Float64Array(length)])) as Columns<Names>;

/** The first tool that each request called, by the request's step, and the model that was answering at each event. */
function attribute({ usage, models }: Session, events: SessionEvent[]) {
  const modelAt = new Map(usage.toReversed().map(({ step, model }) => [step, model]));
  const toolAt = new Map<string | null, string>();
  let request: string | null = null;
  let model: string | null = usage[0]?.model ?? models[0] ?? null;
  const answering = events.map((event) => {
    if (modelAt.has(event.step)) [request, model] = [event.step, modelAt.get(event.step) ?? null];
    if (event.type === 'tool' && request && !toolAt.has(request)) toolAt.set(request, event.name);
    return model;
  });
  return { toolAt, answering };
}

/** The branch at each event: that of the request that produced it, or for a prompt, of the one that answered it. */
function branchesAt({ usage, branch: last }: Session, events: SessionEvent[]): (string | null)[] {
  const recorded = new Map(usage.map(({ step, branch }) => [step, branch]));
  const branches: (string | null)[] = [];
  let branch = usage[0]?.branch ?? last;
  let unanswered: number | null = null;
  for (const [row, { step, type }] of events.entries()) {
    if (type === 'prompt') unanswered ??= row;
    branch = recorded.get(step) ?? branch;
    branches.push(branch);
    if (!recorded.has(step)) continue;
    branches.fill(branch, unanswered ?? row);
    unanswered = null;
  }
  return branches;
}

export function ledgerOf(listing: Listing, session: Session): Ledger {
  const { usage, branch, startedAt, forkOf, warnings, reportedCostUsd } = session;
  // What could not be read may have held requests.
  const usageIsPartial = session.usageIsPartial || warnings.length > 0;
  const events = flatten(session.events);
  const { toolAt, answering } = attribute(session, events);
  const branches = branchesAt(session, events);
  const names = new Map<string, number>();
  const nameOf = (name: string | null | undefined): number => {
    if (name && !names.has(name)) names.set(name, names.size);
    return names.get(name ?? '') ?? Number.NaN;
  };

  const requests = columns(REQUEST, usage.length);
  usage.forEach((request, row) => {
    requests.id[row] = hashOf(requestKey(request));
    requests.time[row] = Date.parse(request.time ?? '');
    requests.model[row] = nameOf(request.model);
    requests.tool[row] = nameOf(toolAt.get(request.step));
    requests.branch[row] = nameOf(request.branch ?? branch);
    for (const name of REQUEST.slice(5) as Exclude<
      (typeof REQUEST)[number],
      'id' | 'time' | 'model' | 'tool' | 'branch'
    >[])
      requests[name][row] = Number(request[name] ?? Number.NaN);
  });

  const activity = columns(ACTIVITY, events.length);
  const rows = new Map(events.map(({ step }, row) => [step, row]));
  const live = new Set(liveEvents(session.events));
  const origin = originOf(listing, session);
  events.forEach((event, row) => {
    const call = event.type === 'tool' && live.has(event) ? event : null;
    activity.id[row] = identityOf(event, session, origin);
    activity.time[row] = Date.parse(event.time ?? '');
    activity.model[row] = nameOf(answering[row]);
    activity.tool[row] = nameOf(call?.name);
    activity.branch[row] = nameOf(branches[row]);
    activity.isCopied[row] = Number(isCopied(event, origin));
    activity.prompts[row] = Number(event.type === 'prompt' && !event.step.includes('.'));
    activity.toolCalls[row] = Number(!!call);
    activity.toolErrors[row] = Number(!!call && wentWrong(call));
    activity.compactions[row] = Number(event.type === 'compaction');
  });
  const add = (column: Float64Array, step: string | undefined, amount: number): void => {
    const row = rows.get(step ?? '') ?? 0;
    column[row] = (column[row] ?? 0) + amount;
  };
  measureTime(session.events, ({ step }, ms) => add(activity.activeMs, step, ms));
  for (const { step, added, removed } of linesByStep(session)) {
    add(activity.linesAdded, step, added);
    add(activity.linesRemoved, step, removed);
  }
  return { names: [...names.keys()], requests, activity, startedAt, forkOf, usageIsPartial, warnings, reportedCostUsd };
}
