import { expect, test } from 'vitest';
import { insightsOf } from '../insights/insights.ts';
import { tasksOf } from '../tasks/tasks.ts';
import { abandoned, agent, call, edit, prompt, read, reply, request, sessionOf, shell } from '../testing.ts';
import { describeChangesUnseen } from './account.ts';
import { overviewOf, unappliedEdits } from './overview.ts';

const overview = (...events) => overviewOf(sessionOf(events));

test('the overview quotes the first request and the last reply, and says if work went on after it', () => {
  expect(overview(prompt('Fix it'), reply('Looking'), prompt('Go on'), reply('Fixed'), read('a.js'))).toMatchObject({
    asked: { step: '1', text: 'Fix it' },
    outcome: { step: '4', text: 'Fixed' },
    callsAfterOutcome: 1,
    checks: [],
  });
});

test('the last test run is as its output reports it, whatever the reply claims', () => {
  const { latestChecks } = overview(
    shell('pytest', '=== 9 passed in 1s ==='),
    shell('pytest | tail', '=== 2 failed, 7 passed in 1s ==='),
    edit('/p/a.py'),
    reply('All tests pass'),
  );
  expect(latestChecks).toMatchObject([
    { step: '2', counts: { passed: 7, failed: 2 }, editedAfter: { named: ['/p/a.py'] } },
  ]);
});

test('only commits that were made and still stand are listed', () => {
  const { commits } = overview(
    shell('git commit -m "Blocked"', 'hook failed', 'failed'),
    shell('git commit -m "Draft"', '[main 1111111] Draft'),
    shell('git commit --amend -m "Final"', '[main 2222222] Final'),
    shell('git log -1', '[main 3333333] Only seen'),
    shell('git commit -qm "Quiet"'),
    abandoned([shell('git commit -m "Rewound"', '[main 4444444] Rewound')]),
  );
  expect(commits.map(({ sha, subject }) => [sha, subject])).toEqual([
    ['2222222', 'Final'],
    [null, 'Quiet'],
  ]);
});

test('edits that do not count are listed with the reason', () => {
  const { events } = sessionOf([
    edit('a', { outcome: 'failed' }),
    edit('b', { outcome: 'rejected' }),
    abandoned([edit('c')]),
    edit('d'),
  ]);
  expect(unappliedEdits(events).map(({ step, why }) => `${step} ${why}`)).toEqual([
    '1 failed',
    '2 rejected',
    '3.1 abandoned',
  ]);
});

const insights = (events, usage = []) => {
  const session = sessionOf(events, { usage });
  return insightsOf(session, tasksOf(session));
};
const costs = (rows) => rows.map(({ label, costUsd }) => [label, costUsd]);

test('cost by model, task and sub-agent each add up to the whole', () => {
  const { byModel, byTask, byAgent, context } = insights(
    [prompt('Mend the cart'), agent([edit('cart.js')], { task: 'Explore' }), prompt('Write a guide'), edit('guide.md')],
    [
      request({ model: 'big', step: '2', input: 100, costUsd: 1 }),
      request({ model: 'small', step: '2.1', agent: '2', input: 9000, costUsd: 2 }),
      request({ model: 'big', step: '4', input: 10, cacheRead: 190, costUsd: 4 }),
    ],
  );
  expect(costs(byModel)).toEqual([
    ['big', 5],
    ['small', 2],
  ]);
  expect(costs(byTask)).toEqual([
    ['Mend the cart', 3],
    ['Write a guide', 4],
  ]);
  expect(costs(byAgent)).toEqual([
    ['Main thread', 5],
    ['Explore', 2],
  ]);
  expect(context).toEqual([
    { step: '2', tokens: 100 },
    { step: '4', tokens: 200 },
  ]);
});

test('the cache’s saving is net of writes, and unknown without a price', () => {
  const cached = { input: 10, cacheWrite: 15, cacheRead: 75 };
  expect(insights([], [request({ ...cached, costUsd: 1, uncachedCostUsd: 3 })]).cache).toEqual({
    hitRate: 0.75,
    savedUsd: 2,
  });
  expect(insights([], [request(cached)]).cache).toEqual({ hitRate: 0.75, savedUsd: null });
});

test('a long session’s context chart keeps its peak', () => {
  const usage = Array.from({ length: 5000 }, (_, index) =>
    request({ step: `${index + 1}`, input: index === 3217 ? 999 : 5 }),
  );
  const { context } = insights([prompt('Go')], usage);
  expect(context.length).toBeLessThanOrEqual(400);
  expect(context).toContainEqual({ step: '3218', tokens: 999 });
});

test('a tool leads to its first failure, and waiting for the user is not a slow call', () => {
  const { tools, slowest } = insights([
    read('a', { durationMs: 5 }),
    read('b', { durationMs: 50, outcome: 'failed' }),
    call('plan', { plan: 'Plan', durationMs: 9000 }),
  ]);
  expect(tools[0]).toMatchObject({ name: 'read', calls: 2, failures: 1, step: '2' });
  expect(slowest.map(({ step }) => step)).toEqual(['2', '1']);
});

test('the outcome is the report of the changes, not the answer to a later question', () => {
  const aside = [prompt('Which port does it use?'), reply('8080')];
  expect(overview(prompt('Mend the cart'), edit('/p/a.js'), reply('Mended'), ...aside).outcome.text).toBe('Mended');
  expect(overview(prompt('Explain the cart'), reply('It adds up'), ...aside).outcome.text).toBe('8080');
});

test('a reply that may have overtaken the outcome is given too', () => {
  const work = [prompt('Mend the cart'), edit('/p/a.js'), reply('Mended, but not committed')];
  const commit = [prompt('commit'), shell('git commit -m Mend', '[main 1111111] Mend'), reply('Committed')];
  expect(overview(...work).laterReply).toBeNull();
  expect(overview(...work, ...commit).laterReply.text).toBe('Committed');
});

test('the changes say what their figures leave out', () => {
  const { changed } = overview(edit('/p/a.js'), agent([]), agent([read('b.js')]), agent([], { outcome: 'rejected' }));
  expect(describeChangesUnseen(changed)).toBe(
    'The lines of 1 file are not counted. The steps of 1 sub-agent are not in this record.',
  );
});
