// Rewrites the price table from @pydantic/genai-prices. The library itself is not bundled: it takes longer to load
// than a typical session takes to read.
import { writeFileSync } from 'node:fs';
import { findProvider } from '@pydantic/genai-prices';

const PROVIDERS = {
  anthropic: /^claude-/,
  openai: /^(gpt-[4-9]|o\d|codex)/,
  google: /^gemini-[2-9]/,
  'x-ai': /^grok-(4|code|build)/,
  moonshotai: /^kimi-/,
  zai: /^glm-/i,
  minimax: /^minimax-m/i,
  cursor: /^composer-/,
};
// Models that do not write code, and fine-tuned ones.
const LEFT_OUT = /audio|realtime|image|tts|transcribe|search|embedding|live|vision|:|\.ft-/;

function toPrice({ prices, constraint }) {
  // The library charges a token with no rate of its own at the next broader one.
  const cacheWrite = prices.cache_write_mtok ?? prices.input_mtok;
  const all = {
    input: prices.input_mtok,
    output: prices.output_mtok,
    cacheRead: prices.cache_read_mtok ?? prices.input_mtok,
    cacheWrite,
    cacheWrite1h: prices.cache_write_1h_mtok ?? cacheWrite,
  };
  const rates = (pick) => Object.fromEntries(Object.entries(all).map(([name, rate]) => [name, pick(rate)]));
  const tokens = prices.input_mtok?.tiers?.[0]?.start;
  return {
    from: constraint?.start_date,
    ...rates((rate) => rate?.base ?? rate),
    above: tokens && { tokens, ...rates((rate) => rate?.tiers?.[0].price ?? rate) },
  };
}

const clausesOf = (match) => (match.or ?? match.and)?.flatMap(clausesOf) ?? [match];

/** A model's prices, its other names, and the beginnings of names that the library also takes for it. */
function toRow({ id, match, prices }) {
  const clauses = clausesOf(match);
  const aliases = clauses.flatMap(({ equals }) => equals ?? []).filter((name) => name !== id);
  const prefixes = clauses.flatMap((clause) => clause.starts_with ?? clause.contains ?? []);
  return { aliases, prefixes, prices: (Array.isArray(prices) ? prices : [{ prices }]).map(toPrice) };
}

// Our prices change by the day at most.
const changesByHour = ({ prices }) => Array.isArray(prices) && prices.some(({ constraint }) => constraint?.start_time);

const rows = Object.entries(PROVIDERS).flatMap(([providerId, names]) =>
  findProvider({ providerId })
    .models.filter((model) => names.test(model.id) && !LEFT_OUT.test(model.id) && !changesByHour(model))
    .map((model) => [model.id, toRow(model)])
    .filter(([, { prices }]) => prices.every(({ input, output }) => input && output))
    .map(([id, row]) => `  ${JSON.stringify(id)}: ${JSON.stringify(row)}`),
);
writeFileSync(new URL('../packages/model/src/cost/price-table.json', import.meta.url), `{\n${rows.join(',\n')}\n}\n`);
