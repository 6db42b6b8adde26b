import type { Usage } from '../session/types.ts';
import generated from './price-table.json';

/** US dollars per million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  cacheWrite1h?: number;
}

export interface Price extends Rates {
  /** The day from which this price holds. */
  from?: string;
  /** Rates for a request whose whole input is more than `tokens`. */
  above?: Rates & { tokens: number };
  /** What fast mode multiplies every rate by. */
  fast?: number;
}

export type PriceOverrides = Record<string, Price>;

/** Models newer than the generated table. These rates reproduce the totals of Claude Code 2.1.358 to the cent. */
const NEWER: Record<string, Price[]> = {
  'claude-opus-5-6': [{ input: 4, output: 20, cacheRead: 0.2 }],
  'claude-sonnet-5-6': [{ input: 2, output: 10, cacheRead: 0.1 }],
};

/** Sources are in docs/cost.md. Fast requests to any other model stay unpriced. */
const FAST_FACTORS: Record<string, number> = {
  'claude-opus-4-6': 6,
  'claude-opus-4-7': 6,
  'claude-opus-4-8': 2,
  'claude-opus-5': 2,
  'claude-opus-5-5': 2,
};

const USD_PER_WEB_SEARCH = 0.01;

/** A model's name without provider, date, effort and context-size parts, so that look-ups can be exact. */
export function modelKey(model: string): string {
  return model
    .toLowerCase()
    .replace(/^.*(?:\/|anthropic\.)|\[.*\]$/g, '')
    .replace(/-v\d+:\d+$|-v\d+(?=@|$)/, '')
    .replace(/[-@](?:\d{8}|\d{4}-\d\d-\d\d|latest)$/, '')
    .replace(/(?:-(?:thinking|low|medium|x?high))+$/, '')
    .replaceAll('.', '-')
    .replace(/^claude-(\d(?:-\d)?)-(opus|sonnet|haiku)/, 'claude-$2-$1')
    .replace(/^(claude-\w+-\d)-0$/, '$1');
}

type Priceable = Omit<Usage, 'id' | 'step' | 'agent' | keyof Costs>;

function costAt(price: Price, usage: Priceable, fastFactor: number | undefined): number | null {
  const factor = usage.fast ? fastFactor : 1;
  if (factor === undefined) return null;
  const context = usage.input + usage.cacheRead + usage.cacheWrite;
  const rates = price.above && context > price.above.tokens ? price.above : price;
  const microDollars =
    usage.input * rates.input +
    usage.output * rates.output +
    usage.cacheRead * (rates.cacheRead ?? rates.input / 10) +
    (usage.cacheWrite - usage.cacheWrite1h) * (rates.cacheWrite ?? rates.input * 1.25) +
    usage.cacheWrite1h * (rates.cacheWrite1h ?? rates.input * 2);
  return Math.round((microDollars * factor + usage.webSearches * USD_PER_WEB_SEARCH * 1e6) * 100) / 1e8;
}

const byKey = <Value>(table: Record<string, Value>): Map<string, Value> =>
  new Map(Object.entries(table).map(([model, value]) => [modelKey(model), value]));

type Costs = Pick<Usage, 'costUsd' | 'uncachedCostUsd'>;

/** Prices a request by its own model. An override wins, then a cost already stored, then the table. */
export function pricer(overrides: PriceOverrides = {}): (request: Priceable & Costs) => Costs {
  const table = byKey<Price[]>({ ...NEWER, ...generated });
  const own = byKey(overrides);
  const keys = new Map<string, string>();
  return (request) => {
    const { model, time, costUsd, uncachedCostUsd } = request;
    if (model && !keys.has(model)) keys.set(model, modelKey(model));
    const key = keys.get(model ?? '') ?? '';
    const listed = costUsd === null ? table.get(key) : undefined;
    const price = own.get(key) ?? listed?.findLast(({ from }) => !from || !time || from <= time);
    if (!price) return { costUsd, uncachedCostUsd };
    const fast = price.fast ?? FAST_FACTORS[key];
    const input = request.input + request.cacheRead + request.cacheWrite;
    const uncached = { ...request, input, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 };
    return { costUsd: costAt(price, request, fast), uncachedCostUsd: costAt(price, uncached, fast) };
  };
}

export function priceUsage(usage: Usage[], overrides: PriceOverrides = {}): Usage[] {
  const price = pricer(overrides);
  return usage.map((request) => ({ ...request, ...price(request) }));
}
