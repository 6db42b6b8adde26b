import { assistant, removeScratch, tool, transcript, user } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { homeWith, pathOf, uuid } from '../testing.ts';
import { GROUPINGS } from './groups.ts';
import { usageReport } from './stats.ts';

afterAll(removeScratch);

/** A million input tokens, which cost $5 on this model. */
const paid = (id, { model = 'claude-opus-4-5', ...more } = {}) =>
  assistant('Done', {
    message: { id: `msg_${id}_0123456789abcdef`, model, usage: { input_tokens: 1e6, output_tokens: 0 } },
    ...more,
  });
const on = (...date) => ({ timestamp: new Date(...date).toISOString() });
const report = async (home, by = 'day', filters?) => usageReport(await home.open(), by, filters);

test('a fork counts only what it added', async () => {
  const shared = [
    user('Start'),
    ...tool('Write', { file_path: '/srv/app/a.js', content: 'a\nb\n' }, 'File created successfully'),
    paid('a'),
  ];
  const file = (number, records) => ({
    [pathOf(number)]: transcript(records, { sessionId: uuid(number) }, 'the-same-long-uuid-'),
  });
  const { totals } = await report(
    homeWith([], { ...file(1, shared), ...file(2, [...shared, user('More'), paid('b')]) }),
  );
  expect(totals).toMatchObject({
    sessions: 2,
    requests: 2,
    costUsd: 10,
    prompts: 2,
    linesAdded: 2,
    activeMs: 5000,
    lowerBound: false,
  });
});

test('a migrated copy adds only what was done after it was resumed, until its original is gone', async () => {
  const copied = { entrypoint: 'cursor-migrated', copiedFrom: { id: uuid(1) } };
  const copy = [user('Start', copied), assistant('Done', copied), user('More'), paid('b')];
  expect((await report(homeWith([[user('Start'), paid('a')], copy]))).totals).toMatchObject({
    sessions: 1,
    prompts: 2,
    costUsd: 10,
  });
  expect((await report(homeWith([['{}'], copy]))).totals).toMatchObject({ sessions: 1, prompts: 2, costUsd: 5 });
});

test('unrecorded and unpriced usage stands apart, and a price of your own needs no second reading', async () => {
  const home = homeWith([
    [user('A'), paid('a')],
    [user('B'), paid('b', { model: 'mystery' })],
    [user('C'), assistant('Free?')],
  ]);
  const { totals, groups } = await report(home, 'model');
  expect(totals).toMatchObject({
    costUsd: 5,
    lowerBound: true,
    unpriced: { tokens: 1e6, models: ['mystery'] },
    unrecorded: { sessions: 1 },
  });
  expect(groups.map(({ key, costUsd }) => [key, costUsd])).toEqual([
    ['claude-opus-4-5', 5],
    ['mystery', null],
    [null, null],
  ]);
  home.write({ '.config/vibe-replay/config.json': '{"prices": {"mystery": {"input": 2, "output": 2}}}' });
  expect((await report(home)).totals.costUsd).toBe(7);
  expect(home.loaded.length).toBe(3);
});

test('the client’s own total stands in for a missing price, and is marked', async () => {
  const home = homeWith([[user('B'), paid('b', { model: 'mystery' }), { type: 'cost-state', totalCostUSD: 3 }]]);
  expect((await report(home)).totals).toMatchObject({ costUsd: 3, clientCostUsd: 3, lowerBound: false });
});

test('a session is split between local days, weeks and months, and by --since', async () => {
  const home = homeWith([
    [user('Late', on(2026, 4, 31, 23, 58)), paid('a', on(2026, 4, 31, 23, 59)), paid('b', on(2026, 5, 1, 0, 1))],
  ]);
  const keys = async (by) => (await report(home, by)).groups.map(({ key, costUsd }) => `${key} ${costUsd}`);
  expect(await keys('day')).toEqual(['2026-05-31 5', '2026-06-01 5']);
  expect(await keys('week')).toEqual(['2026-05-25 5', '2026-06-01 5']);
  expect(await keys('month')).toEqual(['2026-05 5', '2026-06 5']);
  expect((await report(home, 'day', { since: +new Date(2026, 5, 1) })).totals.costUsd).toBe(5);
  expect((await report(home, 'day', { until: +new Date(2026, 5, 1) })).totals.costUsd).toBe(5);
});

test.each(GROUPINGS)('groups by %s add up to the totals', async (by) => {
  const home = homeWith([
    [user('A'), paid('a'), tool('Bash', { command: 'x' }, 'no', { is_error: true }), paid('b')],
    [user('B', on(2026, 3, 3)), paid('c', { gitBranch: 'fix' })],
  ]);
  const { totals, groups } = await report(home, by);
  for (const figure of ['costUsd', 'requests', 'activeMs', 'toolErrors', 'prompts'])
    expect(groups.reduce((sum, group) => sum + group[figure], 0)).toBe(totals[figure]);
  expect(totals).toMatchObject({ costUsd: 15, toolErrors: 1 });
});

test('a session that changes branch is split between them by request', async () => {
  const onBranch = (gitBranch, ...ids) => [user('Go on', { gitBranch }), ...ids.map((id) => paid(id, { gitBranch }))];
  const records = [...onBranch('cart', 'a', 'b'), ...onBranch('main', 'c')];
  const { groups } = await report(homeWith([], { [pathOf(1)]: transcript(records, { sessionId: uuid(1) }) }), 'branch');
  expect(groups).toMatchObject([
    { key: 'cart', costUsd: 10, prompts: 1, sessions: 1 },
    { key: 'main', costUsd: 5, prompts: 1, sessions: 1 },
  ]);
});
