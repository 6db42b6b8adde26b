import { expect, test } from 'vitest';
import { request } from '../testing.ts';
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

test.each(['claude-opus-4-9', 'claude-opus-5-7', 'claude-opus', 'glm-4.6', 'constructor', null])(
  'leaves %s unpriced rather than taking a similar name',
  (model) => {
    expect(costOf({ model, output: 1000 })).toBeNull();
  },
);

test('charges long-context rates only while they applied', () => {
  const long = { model: 'claude-opus-4-6', input: MILLION };
  expect(costOf({ ...long, time: '2026-02-20T00:00:00.000Z' })).toBe(10);
  expect(costOf({ ...long, time: '2026-04-01T00:00:00.000Z' })).toBe(5);
});

test('prices fast mode where its rate is known, and nowhere else', () => {
  expect(costOf({ model: 'claude-opus-5', output: MILLION, fast: true })).toBe(50);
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
