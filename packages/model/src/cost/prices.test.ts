import { calcPrice } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { request } from '../testing.ts';
import table from './price-table.json';
import { priceUsage } from './prices.ts';

const MILLION = 1_000_000;
const costOf = (usage, overrides?) => priceUsage([request(usage)], overrides)[0].costUsd;

test('prices each cache tier at its own rate', () => {
  expect(costOf({ input: MILLION })).toBe(5);
  expect(costOf({ output: MILLION })).toBe(25);
  expect(costOf({ cacheRead: MILLION })).toBe(0.5);
  expect(costOf({ cacheWrite: MILLION })).toBe(6.25);
  expect(costOf({ cacheWrite: 2 * MILLION, cacheWrite1h: MILLION })).toBe(16.25);
});

test.each([
  'claude-sonnet-4-5-20250929',
  'us.anthropic.claude-sonnet-4-5-20250929-v1:0',
  'claude-sonnet-4-5@20250929',
  'anthropic/claude-sonnet-4.5',
  'claude-sonnet-4-5[1m]',
  'claude-sonnet-4-20250514',
  'claude-3-5-sonnet-20241022',
])('finds the price of %s', (model) => {
  expect(costOf({ model, output: 1000 })).toBe(0.015);
});

test.each([
  'claude-opus-4-9',
  'claude-opus-5-7',
  'claude-opus',
  'glm-4.6',
  'gemini-2.5-pro-preview-tts',
  'kimi-k2.5:free',
  'claude-haiku-4-5-fast',
  'constructor',
  null,
])('leaves %s unpriced rather than taking a similar name', (model) => {
  expect(costOf({ model, output: 1000 })).toBeNull();
});

test('every listed name costs what the price library says, cached tokens included', () => {
  const time = '2026-12-01T00:00:00.000Z';
  const tokens = { input_tokens: 7000, cache_read_tokens: 2000, cache_write_tokens: 4000, output_tokens: 500 };
  for (const [name, { aliases }] of Object.entries(table)) {
    const providerId = { glm: 'zai', cod: 'openai' }[name.slice(0, 3).toLowerCase()];
    const expected = calcPrice(tokens, name, { timestamp: new Date(time), providerId }).total_price;
    for (const model of [name, ...aliases]) {
      const cost = costOf({ model, time, input: 1000, cacheRead: 2000, cacheWrite: 4000, output: 500 });
      expect(cost, model).toBeCloseTo(expected, 6);
    }
  }
});

test.each([
  ['gemini-3.1-pro-preview-customtools', 12],
  ['gpt-5.1-codex-max-xhigh', 10],
  ['openai-codex/gpt-5.5:high', 30],
  ['gpt-5.2 (minimal)', 14],
  ['claude-4.6-opus-max-thinking', 25],
  ['claude-opus-4.8', 25],
  ['claude-sonnet-4-5-20250929-thinking', 15],
  ['us.anthropic.claude-opus-4-6-v1', 25],
  ['claude-4.6-opus-high-thinking-fast', 150],
  ['z-ai/glm-5.2', 4.4],
])('reads %s as an assistant spells it', (model, cost) => {
  expect(costOf({ model, output: MILLION })).toBe(cost);
});

test('charges long-context rates only while they applied', () => {
  const long = { model: 'claude-opus-4-6', input: MILLION };
  expect(costOf({ ...long, time: '2026-02-20T00:00:00.000Z' })).toBe(10);
  expect(costOf({ ...long, time: '2026-04-01T00:00:00.000Z' })).toBe(5);
});

test('prices fast mode where its rate is known, and nowhere else', () => {
  expect(costOf({ model: 'claude-opus-5', output: MILLION, fast: true })).toBe(50);
  expect(costOf({ model: 'gpt-5.5', output: MILLION, fast: true })).toBe(75);
  expect(costOf({ model: 'claude-haiku-4-5', output: MILLION, fast: true })).toBeNull();
});

test('adds web searches', () => {
  expect(costOf({ webSearches: 3 })).toBe(0.03);
});

test("the user's price wins over the table and over a stored cost", () => {
  const overrides = { 'claude-opus-4-5': { input: 1, output: 2 } };
  expect(costOf({ model: 'claude-opus-4-5-20251101', output: MILLION, costUsd: 9 }, overrides)).toBe(2);
  expect(costOf({ output: MILLION, costUsd: 9 })).toBe(9);
});
