// Rewrites the price table from @pydantic/genai-prices. The library itself is not bundled: it matches model
// names loosely, and takes longer to load than a typical session takes to read.
import { writeFileSync } from 'node:fs';
import { findProvider } from '@pydantic/genai-prices';

const PROVIDERS = { anthropic: /^claude-/, openai: /^(gpt-[4-9]|o\d|codex)/, google: /^gemini-[2-9]/ };
// Models that do not write code, and dated variants, which share a key with their model.
const LEFT_OUT = /audio|realtime|image|tts|transcribe|search|embedding|live|vision|:|\d{4}-\d\d/;
const FIELDS = {
  input: 'input_mtok',
  output: 'output_mtok',
  cacheRead: 'cache_read_mtok',
  cacheWrite: 'cache_write_mtok',
  cacheWrite1h: 'cache_write_1h_mtok',
};

function toPrice({ prices, constraint }) {
  const rates = (pick) =>
    Object.fromEntries(Object.entries(FIELDS).map(([ours, theirs]) => [ours, pick(prices[theirs])]));
  const tokens = prices.input_mtok?.tiers?.[0]?.start;
  return {
    from: constraint?.start_date,
    ...rates((rate) => rate?.base ?? rate),
    above: tokens && { tokens, ...rates((rate) => rate?.tiers?.[0].price ?? rate) },
  };
}

const rows = Object.entries(PROVIDERS).flatMap(([providerId, names]) =>
  findProvider({ providerId })
    .models.filter(({ id }) => names.test(id) && !LEFT_OUT.test(id))
    .map(({ id, prices }) => [id, (Array.isArray(prices) ? prices : [{ prices }]).map(toPrice)])
    .filter(([, prices]) => prices.every(({ input, output }) => input && output))
    .map(([id, prices]) => `  ${JSON.stringify(id)}: ${JSON.stringify(prices)}`),
);
writeFileSync(new URL('../packages/model/src/cost/price-table.json', import.meta.url), `{\n${rows.join(',\n')}\n}\n`);
