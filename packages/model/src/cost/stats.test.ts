import { expect, test } from 'vitest';
import { abandoned, agent, call, prompt, reply, request, sessionOf, shell } from '../testing.ts';
import { describeCost } from '../text/format.ts';
import { statsOf } from './stats.ts';

const minute = (count) => new Date(Date.UTC(2026, 0, 1, 0, count)).toISOString();

test('counts prompts and calls on the live main thread only', () => {
  const events = [
    prompt('a'),
    abandoned([prompt('b'), shell('x')]),
    agent([shell('y', '', 'failed')]),
    shell('z', '', 'rejected'),
  ];
  expect(statsOf(sessionOf(events))).toMatchObject({ prompts: 1, toolCalls: 2, toolErrors: 1 });
});

test('says that usage was not recorded rather than that it was zero', () => {
  const stats = statsOf(sessionOf([prompt('a')]));
  expect(stats).toMatchObject({ tokens: null, costUsd: null, activeMs: null });
  expect(describeCost(stats)).toBe('cost not recorded');
});

const partlyPriced = [request({ costUsd: 2 }), request({ model: 'new-model', output: 5 })];

test('gives no total when some model is unpriced, only a lower bound', () => {
  const stats = statsOf(sessionOf([], { usage: partlyPriced }));
  expect(stats).toMatchObject({ costUsd: null, pricedCostUsd: 2, unpricedModels: ['new-model'] });
  expect(describeCost(stats)).toBe('at least $2.00');
});

test("falls back on the client's total, labelled, unless the session is a fork", () => {
  const session = sessionOf([], { usage: partlyPriced, reportedCostUsd: 3 });
  expect(describeCost(statsOf(session))).toBe("$3.00 by the client's own count");
  expect(statsOf({ ...session, forkOf: 'parent' }).costUsd).toBeNull();
});

test('a long wait for the answer to a question is not active time', () => {
  const events = [prompt('a', { time: minute(0) }), call('question', { time: minute(1), durationMs: 20 * 60_000 })];
  expect(statsOf(sessionOf([...events, reply('b', { time: minute(22) })])).activeMs).toBe(60_000);
});

test('leaves idle gaps out of active time, but not a long-running call', () => {
  const events = [
    prompt('a', { time: minute(0) }),
    call('other', { time: minute(1), durationMs: 20 * 60_000 }),
    reply('b', { time: minute(22) }),
    prompt('c', { time: minute(3000) }),
    reply('d', { time: minute(3002) }),
  ];
  expect(statsOf(sessionOf(events))).toMatchObject({ activeMs: 24 * 60_000, elapsedMs: 3002 * 60_000 });
});
