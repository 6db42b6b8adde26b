import type { Listing } from '@vibe-replay/discovery';
import { inputOf, type Tokens, toMicroDollars, totalTokens } from '@vibe-replay/model';
import type { Ledger } from '../facts/ledger.ts';

export const COUNTED = [
  'activeMs',
  'prompts',
  'toolCalls',
  'toolErrors',
  'compactions',
  'linesAdded',
  'linesRemoved',
] as const;

export interface Figures extends Record<(typeof COUNTED)[number], number> {
  sessions: number;
  requests: number;
  /** All recorded tokens, priced or not. Null if none were. */
  tokens: Tokens | null;
  /** The cost of the requests that have a price. Null if none has. */
  costUsd: number | null;
  /** Whether some usage was unrecorded, unpriced or unread, so that the true cost is higher. */
  lowerBound: boolean;
  /** The part of `costUsd` that is an assistant's own count, for want of a price. */
  clientCostUsd: number;
  unpriced: { requests: number; tokens: number; models: string[] };
  /** Sessions that recorded no usage, and those that recorded only some. */
  unrecorded: { sessions: number; partialSessions: number };
  /** Files and sessions that were seen but could not be read. Only totals have any: their groups are unknown. */
  unread: number;
  cacheHitRate: number | null;
  cacheSavedUsd: number | null;
}

export interface Request extends Tokens {
  model: string | null;
  costUsd: number | null;
  uncachedCostUsd: number | null;
  isClientCost: boolean;
}

/** The running figures of one group. */
export class Tally {
  /** One for each session that is counted. */
  readonly listings: Listing[] = [];
  private readonly sessions = new Map<string, 'whole' | 'partial' | 'none'>();
  private readonly counts = new Float64Array(COUNTED.length);
  private readonly tokens: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  private readonly unpriced = { requests: 0, tokens: 0, models: new Set<string>() };
  private requests = 0;
  private costUsd = 0;
  private clientCostUsd = 0;
  private savedUsd: number | null = null;

  /** A copy is added under its original's id, after that. */
  addSession(id: string, listing: Listing, { requests, usageIsPartial }: Ledger): void {
    if (this.sessions.has(id)) return;
    this.listings.push(listing);
    this.sessions.set(id, !requests.id.length ? 'none' : usageIsPartial ? 'partial' : 'whole');
  }

  addRequest(request: Request): void {
    const { tokens, unpriced } = this;
    this.requests++;
    tokens.input += request.input;
    tokens.output += request.output;
    tokens.cacheRead += request.cacheRead;
    tokens.cacheWrite += request.cacheWrite;
    if (request.costUsd === null) {
      unpriced.requests++;
      unpriced.tokens += totalTokens(request);
      unpriced.models.add(request.model ?? 'unknown');
      return;
    }
    this.costUsd += request.costUsd;
    if (request.isClientCost) this.clientCostUsd += request.costUsd;
    else if (request.uncachedCostUsd !== null)
      this.savedUsd = (this.savedUsd ?? 0) + request.uncachedCostUsd - request.costUsd;
  }

  /** `columns` are those of `COUNTED`. */
  addActivity(columns: Float64Array[], row: number): void {
    for (let index = 0; index < columns.length; index++)
      this.counts[index] = (this.counts[index] ?? 0) + (columns[index]?.[row] ?? 0);
  }

  figures(unread = 0): Figures {
    const { tokens, unpriced, requests } = this;
    const count = (kind: string): number => [...this.sessions.values()].filter((each) => each === kind).length;
    const unrecorded = { sessions: count('none'), partialSessions: count('partial') };
    const isCached = tokens.cacheRead + tokens.cacheWrite > 0;
    return {
      sessions: this.sessions.size,
      requests,
      tokens: requests ? tokens : null,
      costUsd: requests > unpriced.requests ? toMicroDollars(this.costUsd) : null,
      lowerBound: unpriced.requests + unrecorded.sessions + unrecorded.partialSessions + unread > 0,
      clientCostUsd: toMicroDollars(this.clientCostUsd),
      unpriced: { ...unpriced, models: [...unpriced.models].sort() },
      unrecorded,
      unread,
      cacheHitRate: isCached ? tokens.cacheRead / inputOf(tokens) : null,
      cacheSavedUsd: isCached && this.savedUsd !== null ? toMicroDollars(this.savedUsd) : null,
      ...(Object.fromEntries(COUNTED.map((name, index) => [name, this.counts[index]])) as Record<
        (typeof COUNTED)[number],
        number
      >),
    };
  }
}
