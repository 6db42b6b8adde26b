import { assistant, removeScratch, user } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { search } from '../search/search.ts';
import { usageReport } from '../stats/stats.ts';
import { homeWith, pathOf, uuid } from '../testing.ts';

afterAll(removeScratch);

const meta = (number, more = {}) => ['session_meta', { id: uuid(number), cwd: '/srv/app', ...more }];

/** A Codex turn that applies a patch. */
const turn = (turn_id, message, patch) => [
  ['event_msg', { type: 'task_started', turn_id }],
  ['event_msg', { type: 'user_message', message }],
  [
    'response_item',
    {
      type: 'custom_tool_call',
      name: 'apply_patch',
      call_id: message,
      input: `*** Begin Patch\n${patch}\n*** End Patch`,
    },
  ],
  ['response_item', { type: 'custom_tool_call_output', call_id: message, output: 'Success.' }],
];

const rollout = (number, lines) => ({
  [`.codex/sessions/rollout-2026-03-0${number}T10-00-00-${uuid(number)}.jsonl`]: lines.map(([type, payload]) => ({
    timestamp: `2026-03-0${number}T10:00:00.000Z`,
    type,
    payload,
  })),
});

async function counted(sessions, files) {
  const library = await homeWith(sessions, files).open();
  const { prompts, toolCalls, linesAdded } = (await usageReport(library, 'day')).totals;
  return { prompts, toolCalls, linesAdded, hits: (await search(library, 'zircon')).map(({ listing }) => listing.id) };
}

test.each([
  ['with', (id) => id],
  ['without', () => undefined],
])('forks %s turn ids count what they copied once, even when the original is gone', async (_, id) => {
  const start = [meta(1), ...turn(id('t1'), 'Add zircon', '*** Add File: a.txt\n+a\n+b')];
  const fork = (number, text) =>
    rollout(number, [
      meta(number, { forked_from_id: uuid(1) }),
      ...start,
      ...turn(id(`t${number}`), text, '*** Update File: a.txt\n@@\n b\n+c'),
    ]);
  const forks = { ...fork(2, 'More'), ...fork(3, 'Or else') };
  const figures = { prompts: 3, toolCalls: 3, linesAdded: 4 };
  expect(await counted([], { ...rollout(1, start), ...forks })).toEqual({ ...figures, hits: [uuid(1)] });
  expect(await counted([], forks)).toEqual({ ...figures, hits: [uuid(2)] });
});

test('a session that Codex imported counts only when its original is gone', async () => {
  const files = {
    ...rollout(2, [meta(2), ['event_msg', { type: 'user_message', message: 'Add zircon' }]]),
    '.codex/external_agent_session_imports.json': JSON.stringify({
      records: [{ source_path: `/home/dev/${pathOf(1)}`, imported_thread_id: uuid(2) }],
    }),
  };
  expect(await counted([[user('Add zircon'), assistant('Done')]], files)).toMatchObject({
    prompts: 1,
    hits: [uuid(1)],
  });
  expect(await counted([], files)).toMatchObject({ prompts: 1, hits: [uuid(2)] });
});
