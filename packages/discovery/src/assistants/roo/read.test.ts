import { join } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { statsOf } from '@vibe-replay/model';
import { afterAll, expect, test } from 'vitest';
import { NO_PROGRESS } from '../../kit/source.ts';
import { hostAt, removeScratch } from '../../testing.ts';
import {
  API,
  answer,
  FOLDERS,
  jsonFolder,
  loadFiles,
  outline,
  result,
  sent,
  shown,
  textOf,
  UI,
  use,
} from '../cline/testing.ts';
import { open } from '../testing.ts';

afterAll(removeScratch);

const STEPS = [
  'prompt: The cart total ignores quantity. Please fix it.',
  'thinking: Multiply by quantity.',
  'reply: Fixing the reducer.',
  'edit ok',
  'reply: Fixed.',
  'prompt: Run the test and commit the change.',
  'shell ok',
  'reply: Committed.',
];
const TOKENS = { input: 800, output: 200, cacheRead: 3200, cacheWrite: 0 };

test('a task has its true steps, tokens and cost', async () => {
  const session = await open(join(FOLDERS.roo, 'history_item.json'));
  expect(outline(session.events)).toEqual(STEPS);
  expect(statsOf(session)).toMatchObject({ tokens: TOKENS, costUsd: 0.04, models: ['example-model'] });
});

test('without the UI file, prompts come from results and totals from the summary', async () => {
  const session = await loadFiles({
    [API]: textOf(FOLDERS.roo, API),
    'history_item.json': textOf(FOLDERS.roo, 'history_item.json'),
  });
  expect(outline(session.events)).toEqual(STEPS);
  expect(statsOf(session)).toMatchObject({ tokens: TOKENS, costUsd: 0.04 });
});

test('without the API file, outcomes are unknown and output is kept', async () => {
  const { events } = await loadFiles({ [UI]: textOf(FOLDERS.roo, UI) });
  expect(outline(events)).toEqual(STEPS.map((step) => step.replace(/ ok$/, ' unknown')));
  expect(events[6].output).toContain('[main 1a2b3c4]');
});

test('in September 2025, input did not include the cache', async () => {
  const counts = { apiProtocol: 'anthropic', tokensIn: 900, cacheReads: 500 };
  const { usage } = await loadFiles({
    [UI]: shown(['text', 'Go'], ['api_req_started', counts, { ts: Date.UTC(2025, 8, 9) }]),
  });
  expect(usage).toMatchObject([{ input: 900, cacheRead: 500 }]);
});

test('condensed messages are replayed, and condensing has a cost', async () => {
  const api = [
    sent('<user_message>Go</user_message>'),
    { type: 'reasoning', summary: [{ text: 'Hm' }] },
    { ...answer('Early'), condenseParent: 'c' },
    { ...sent('So far'), isSummary: true },
  ];
  const steps = ['prompt: Go', 'thinking: Hm', 'reply: Early', 'compaction: So far'];
  expect(outline((await loadFiles({ [API]: api })).events)).toEqual(steps);
  const contextCondense = { cost: 0.25, summary: 'So far', prevContextTokens: 90, newContextTokens: 10 };
  const ui = shown(
    ['text', 'Go'],
    ['api_req_started', { cost: 0.5 }],
    ['text', 'Early'],
    ['condense_context', '', { contextCondense }],
  );
  const session = await loadFiles({ [UI]: ui, [API]: api });
  expect(outline(session.events)).toEqual(steps);
  expect(session).toMatchObject({ reportedCostUsd: 0.75, events: [{}, {}, {}, { tokensBefore: 90, tokensAfter: 10 }] });
});

const TASKS = '.vscode-mock/global-storage/tasks';
const family = (entries) =>
  jsonFolder({
    [`${TASKS}/_index.json`]: { entries },
    [`${TASKS}/parent/${API}`]: [
      sent('<user_message>Go</user_message>'),
      answer(use('a', 'new_task', { mode: 'code', message: 'Write it' })),
      sent(result('a', 'Subtask child completed.\n\nResult:\nWritten')),
    ],
    [`${TASKS}/child/${UI}`]: shown(
      ['text', 'Write it'],
      ['api_req_started', { tokensIn: 5, cost: 0.5 }],
      ['completion_result', 'Written'],
    ),
  });

test('a subtask is shown inside its parent, and not listed', async () => {
  const { listings } = await findSessions(hostAt(family([{ id: 'parent', childIds: ['child', '../x', 'gone'] }])));
  expect(listings).toMatchObject([{ id: 'parent' }]);
  const session = await listings[0].load(NO_PROGRESS);
  expect(outline(session.events[1].events)).toEqual(['reply: Written']);
  // The parent answered, but its own tokens were not recorded.
  expect(session).toMatchObject({ reportedCostUsd: 0.5, usage: [{ agent: '2' }], usageIsPartial: true });
  expect(await listings[0].parts()).toHaveLength(3);
});

test('a subtask whose parent is gone is listed, and its brief is delegated', async () => {
  const { listings } = await findSessions(hostAt(family([{ id: 'child', parentTaskId: 'gone' }])));
  const session = await listings.find(({ id }) => id === 'child').load(NO_PROGRESS);
  expect(session).toMatchObject({ events: [{ text: 'Write it', delegated: true }, {}], usageIsPartial: false });
});

test('what a hook or the client tells the model is a notice', async () => {
  const api = [
    sent('<task>Go</task>', '<hook_context source="TaskStart">\nUse tabs\n</hook_context>'),
    answer('Hm'),
    sent('[ERROR] You did not use a tool in your previous response!'),
  ];
  const { events } = await loadFiles({
    [UI]: shown(['text', 'Go'], ['api_req_started', {}], ['text', 'Hm']),
    [API]: api,
  });
  expect(outline(events)).toEqual([
    'prompt: Go',
    'notice: Added by a hook',
    'reply: Hm',
    'notice: Added by the client',
  ]);
  expect(events[1]).toMatchObject({ kind: 'automated', detail: 'Use tabs' });
});

test('tasks that claim each other are both listed', async () => {
  const home = family([
    { id: 'parent', childIds: ['child'] },
    { id: 'child', childIds: ['parent', 'child'] },
  ]);
  expect((await findSessions(hostAt(home))).listings).toHaveLength(2);
});
