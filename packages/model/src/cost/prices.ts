import type { Usage } from '../session/types.ts';
import { isVariantOf, keysOf, modelKey } from './model-names.ts';
import generated from './price-table.json' with { type: 'json' };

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

interface Listed {
  prices: Price[];
  aliases?: string[];
  /** Beginnings of names that stand for this model too. */
  prefixes?: string[];
}

/** Models newer than the generated table. These rates reproduce the totals of Claude Code 2.1.358 to the cent. */
const NEWER: Record<string, Listed> = {
  'claude-opus-5-6': { prices: [{ input: 4, output: 20, cacheRead: 0.2 }] },
  'claude-sonnet-5-6': { prices: [{ input: 2, output: 10, cacheRead: 0.1 }] },
};

/** Sources are in docs/cost.md. Fast requests to any other model stay unpriced. */
const FAST_FACTORS: Record<string, number> = {
  'claude-opus-4-6': 6,
  'claude-opus-4-7': 6,
  'claude-opus-4-8': 2,
  'claude-opus-5': 2,
  'claude-opus-5-5': 2,
  'gpt-5.4': 2,
  'gpt-5.5': 2.5,
  'gpt-5.6-luna': 2,
  'gpt-5.6-sol': 2,
  'gpt-5.6-terra': 2,
};

const USD_PER_WEB_SEARCH = 0.01;

type Priceable = Omit<Usage, 'id' | 'step' | 'agent' | keyof Costs>;

function costAt(price: Price, usage: Priceable, factor: number): number {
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

const TABLE: Record<string, Listed> = { ...NEWER, ...generated };

/** Each listed spelling, with the name in the table that it stands for. */
function spellings(): { names: Map<string, string>; prefixes: [prefix: string, name: string][] } {
  const rows = Object.entries(TABLE);
  const keyed = (pick: (name: string, listed: Listed) => string[] | undefined): [string, string][] =>
    rows.flatMap(([name, listed]) =>
      (pick(name, listed) ?? []).map((each): [string, string] => [modelKey(each), name]),
    );
  const prefixes = keyed((_, listed) => listed.prefixes).sort(([a], [b]) => b.length - a.length);
  // Later entries win, so a model's own name is never another's alias.
  const names = new Map([...prefixes, ...keyed((_, listed) => listed.aliases), ...keyed((name) => [name])]);
  return { names, prefixes };
}

interface Match {
  own: Price | undefined;
  listed: Price[];
  fastFactor: number | undefined;
  /** The name itself asks for fast mode. */
  isFast: boolean;
}

/** Finds the prices for a model's name: by its longest listed spelling, else as a variant of one. */
function matcher(overrides: PriceOverrides): (model: string) => Match {
  const { names, prefixes } = spellings();
  const own = new Map(Object.entries(overrides).map(([model, price]) => [modelKey(model), price]));
  // A price that the user set for one release or effort also serves the bare name.
  for (const [model, price] of Object.entries(overrides)) {
    const bare = keysOf(model).at(-1) ?? '';
    if (!own.has(bare) && !/-fast\b/.test(model)) own.set(bare, price);
  }
  return (model) => {
    const keys = keysOf(model);
    const listedKey = keys.find((key) => names.has(key));
    const name = names.get(listedKey ?? '') ?? prefixes.find(([prefix]) => isVariantOf(keys.at(-1) ?? '', prefix))?.[1];
    const ownKey = [...keys, modelKey(name ?? '')].find((key) => own.has(key));
    const dropped = keys[0]?.slice((ownKey ?? listedKey ?? keys.at(-1))?.length) ?? '';
    return {
      own: own.get(ownKey ?? ''),
      listed: TABLE[name ?? '']?.prices ?? [],
      fastFactor: FAST_FACTORS[name ?? ''],
      isFast: dropped.includes('-fast'),
    };
  };
}

type Costs = Pick<Usage, 'costUsd' | 'uncachedCostUsd'>;

/** Prices a request by its own model. An override wins, then a cost already stored, then the table. */
export function pricer(overrides: PriceOverrides = {}): (request: Priceable & Costs) => Costs {
  const matchOf = matcher(overrides);
  const matches = new Map<string, Match>();
  return (request) => {
    const { model, time, costUsd, uncachedCostUsd } = request;
    if (!model) return { costUsd, uncachedCostUsd };
    const match = matches.get(model) ?? matchOf(model);
    matches.set(model, match);
    const listed = costUsd === null ? match.listed : [];
    const price = match.own ?? listed.findLast(({ from }) => !from || !time || from <= time);
    if (!price) return { costUsd, uncachedCostUsd };
    const factor = request.fast || match.isFast ? (price.fast ?? match.fastFactor) : 1;
    if (factor === undefined) return { costUsd: null, uncachedCostUsd: null };
    const input = request.input + request.cacheRead + request.cacheWrite;
    const uncached = { ...request, input, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 };
    return { costUsd: costAt(price, request, factor), uncachedCostUsd: costAt(price, uncached, factor) };
  };
}

export function priceUsage(usage: Usage[], overrides: PriceOverrides = {}): Usage[] {
  const price = pricer(overrides);
  return usage.map((request) => ({ ...request, ...price(request) }));
}
