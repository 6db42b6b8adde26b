import { join } from 'node:path';
import { flatten } from '@vibe-replay/model';
import { afterAll, describe, expect, test } from 'vitest';
import { contextFor, NO_PROGRESS } from '../../index.ts';
import { hostAt, removeScratch, scratch } from '../../testing.ts';
import { cursor } from './index.ts';
import { asked, chatRows, listed, loaded, said, writeEditor, writeStore } from './testing.ts';

afterAll(removeScratch);

const FOLDER = '.cursor/projects/srv-app/agent-transcripts';
const typed = (text, day = 1) => ({
  role: 'user',
  content: `<timestamp>Tuesday, Dec ${day}, 2026, 10:00 AM (UTC+0)</timestamp>\n<user_query>\n${text}\n</user_query>`,
});
const replied = (content) => ({ role: 'assistant', content });
const called = (name, input) => replied([{ type: 'tool_use', id: 'call', name, input }]);
const lines = (...messages) => messages.map(({ role, content }) => ({ role, message: { content } }));
const store = (home, id, cwd, messages, meta = {}) =>
  writeStore(home, id, cwd, (put) => ({ 1: messages.map(put) }), meta);
const steps = ({ events }) =>
  flatten(events).map((event) =>
    `${event.step} ${event.delegated ? 'brief' : (event.kind ?? event.type)} ${event.text ?? ''}`.trim(),
  );
const ids = async (home) => (await listed(home)).map(({ id }) => id).sort();

describe('records with one id', () => {
  test('a later store in another workspace is a session of its own, and resumes by the recorded id', async () => {
    const home = scratch();
    await store(home, 'chat', '/srv/other', [typed('there?', 3), replied('yes')]);
    await store(home, 'chat', '/srv/app', [typed('one'), replied('done')]);
    const [first, second] = await ids(home);
    expect(steps(await loaded(home, first))).toEqual(['1 prompt one', '2 reply done']);
    expect(steps(await loaded(home, second))).toEqual(['1 prompt there?', '2 reply yes']);
    expect(cursor.resume((await listed(home)).find(({ id }) => id === second))).toEqual([
      'cursor-agent',
      '--resume',
      'chat',
    ]);
  });

  test('a shorter copy is not listed, and one that went its own way has only its own turns', async () => {
    const start = [typed('one'), replied('a')];
    const home = scratch({
      '.cursor/projects/a/agent-transcripts/t.jsonl': lines(...start, typed('two'), replied('b'), typed('three')),
      '.cursor/projects/b/agent-transcripts/t.jsonl': lines(...start),
      '.cursor/projects/c/agent-transcripts/t.jsonl': lines(...start, typed('other', 2)),
    });
    const [first, second, ...rest] = await ids(home);
    expect(rest).toEqual([]);
    expect((await loaded(home, first)).events).toHaveLength(5);
    expect(await loaded(home, second)).toMatchObject({ forkOf: 't', events: [{ text: 'other' }] });
  });
});

describe('sub-agents', () => {
  test('one without its parent is listed, in every layer, and its brief is delegated', async () => {
    const home = scratch({
      [`${FOLDER}/gone/subagents/t.jsonl`]: lines(typed('look'), replied('found'), typed('more')),
    });
    await store(home, 's', '/srv/app', [typed('look'), replied('found'), typed('more')], {
      subagentInfo: { parentAgentId: 'gone' },
    });
    await writeEditor(
      home,
      chatRows('e', [asked('look'), said('found'), asked('more')], { subagentInfo: { parentComposerId: 'gone' } }),
    );
    expect(await ids(home)).toEqual(['e', 's', 't']);
    for (const id of ['e', 's', 't'])
      expect(steps(await loaded(home, id))).toEqual([
        '1 brief look',
        '2 reply found',
        '3 automated Message from the parent agent',
      ]);
  });

  test('a store is shown inside its parent, at any depth', async () => {
    const home = scratch();
    await store(home, 'a', '/srv/app', [typed('go'), called('Task', { prompt: 'look' })]);
    await store(home, 'b', '/srv/app', [typed('look'), called('Task', { prompt: 'dig' })], {
      subagentInfo: { parentAgentId: 'a' },
    });
    await store(home, 'c', '/srv/app', [typed('dig'), replied('found')], { subagentInfo: { parentAgentId: 'b' } });
    expect(await ids(home)).toEqual(['a']);
    expect(steps(await loaded(home))).toEqual(['1 prompt go', '2 agent', '2.1 agent', '2.1.1 reply found']);
  });

  test('stores that name each other as parent are both listed', async () => {
    const home = scratch();
    await store(home, 'a', '/srv/app', [typed('one')], { subagentInfo: { parentAgentId: 'b' } });
    await store(home, 'b', '/srv/app', [typed('two')], { subagentInfo: { parentAgentId: 'a' } });
    expect(await ids(home)).toEqual(['a', 'b']);
  });

  test('a forked one leaves its parent’s history out', async () => {
    const history = [typed('one'), called('Shell', { command: 'ls' }), typed('two')];
    const home = scratch({
      [`${FOLDER}/t/t.jsonl`]: lines(...history, called('Task', { prompt: 'Write notes' })),
      [`${FOLDER}/t/subagents/f.jsonl`]: lines(
        ...history,
        typed('You are the forked subagent; continue.'),
        replied('written'),
      ),
    });
    expect(steps(await loaded(home))).toEqual([
      '1 prompt one',
      '2 shell',
      '3 prompt two',
      '4 agent',
      '4.1 reply written',
    ]);
  });
});

describe('a side chat', () => {
  const copied = [asked('one', { createdAt: '2026-12-01T10:00:00Z' }), said('a')];
  const subagentInfo = { parentComposerId: 'main', subagentTypeName: 'side-chat', sideChatSeedTurnCount: 1 };
  const side = chatRows('side', [...copied, asked('why?'), said('because')], { subagentInfo });

  test('is a session with only its own turns', async () => {
    const home = scratch({
      [`${FOLDER}/main/main.jsonl`]: lines(typed('one')),
      [`${FOLDER}/main/subagents/side.jsonl`]: lines(typed('why?')),
    });
    await writeEditor(home, {
      ...chatRows('main', copied, { subagentComposerIds: ['side'] }),
      ...side,
      ...chatRows('unused', copied, { subagentInfo }),
    });
    expect(await ids(home)).toEqual(['main', 'side']);
    expect(steps(await loaded(home, 'main'))).toEqual(['1 prompt one', '2 reply a']);
    const session = await loaded(home, 'side');
    expect([session.forkOf, ...steps(session)]).toEqual(['main', '1 prompt why?', '2 reply because']);
  });

  test('stays inside a parent that was archived with it', async () => {
    const home = scratch();
    await writeEditor(home, { ...chatRows('main', copied, { subagentComposerIds: ['side'] }), ...side });
    const context = contextFor(hostAt(home), NO_PROGRESS);
    const description = (await cursor.find(context)).listings.find(({ id }) => id === 'main');
    const { sideChatsApart, ...releasedMemo } = description.memo();
    const reopened = async (memo) =>
      JSON.stringify(await cursor.reopen({ description, memo, mirrored: (path) => path }, context.host));
    expect(await reopened(releasedMemo)).toContain('because');
    expect(await reopened({ ...releasedMemo, sideChatsApart })).not.toContain('because');
  });

  test('keeps the copied turns once its parent is gone, marked as the same steps as an archived parent’s', async () => {
    const [home, archived] = [scratch(), scratch()];
    await writeEditor(home, side);
    await writeEditor(archived, chatRows('main', copied));
    const { events } = await loaded(home);
    expect(events).toHaveLength(4);
    expect(events[0].copyKey).toBeTypeOf('number');
    expect(events[0].copyKey).toBe((await loaded(archived)).events[0].copyKey);
  });
});

test('what Cursor says to wake the agent is a notice without markup, unless the user typed it', async () => {
  const wakeUp = 'Perform any necessary follow-up actions in response to the subagent completion above.';
  const fromCursor = [
    `<system_notification>\n<task>\nstatus: success\n</task>\n</system_notification>\n<user_query>${wakeUp}</user_query>`,
    `<user_query>${wakeUp}</user_query>`,
    'Your previous response was interrupted. Continue from where you left off.',
    '<user_query>\nTimer\n\nImplement the plan as specified, it is attached for your reference. Do NOT edit it.\n</user_query>',
  ];
  const home = scratch({
    [`${FOLDER}/t.jsonl`]: lines(typed(wakeUp), ...fromCursor.map((content) => ({ role: 'user', content }))),
  });
  const { events } = await loaded(home);
  expect(events.map(({ kind, type }) => kind ?? type)).toEqual(['prompt', ...fromCursor.map(() => 'automated')]);
  expect(events[1].detail).toBe(`status: success\n\n${wakeUp}`);
});

test('a wrapped call is the tool inside it', async () => {
  const wrapped = (namespace, toolName, given) => called('CallDynamicTool', { namespace, toolName, arguments: given });
  const home = scratch({
    [`${FOLDER}/t.jsonl`]: lines(
      wrapped('cursor', 'WebSearch', '{"search_term":"cone"}'),
      wrapped('user-glaze', 'Read', { n: 1 }),
    ),
  });
  expect((await loaded(home)).events).toMatchObject([
    { kind: 'web', target: 'cone' },
    { kind: 'mcp', input: { n: 1 } },
  ]);
});

test('arguments that do not parse are kept as text', async () => {
  const home = scratch();
  await writeEditor(
    home,
    chatRows('e', [{ type: 2, toolFormerData: { name: 'run_terminal_cmd', params: '{"command":"ls' } }]),
  );
  expect((await loaded(home)).events[0].input).toEqual({ input: '{"command":"ls' });
});

test('finds chats without a workspace, in a user-data folder and in the SDK’s store', async () => {
  const home = scratch({ '.cursor/projects/agent-transcripts/t/t.jsonl': lines(typed('one')) });
  await writeEditor(home, chatRows('e', [asked('two')]), { path: 'User/globalStorage/state.vscdb' });
  const sdk = join(home, '.cursor/projects/srv-app/sdk-agent-store/1/agents/2/store.db');
  await writeStore(home, 's', '/srv/app', (put) => ({ 1: [put(typed('three'))] }), {}, sdk);
  expect(await ids(home)).toEqual(['e', 's', 't']);
  expect((await loaded(home, 't')).project).toBeNull();
  expect((await loaded(home, 's')).events).toMatchObject([{ text: 'three' }]);
});

test('a slug that two known projects share names neither', async () => {
  const home = scratch({ [`${FOLDER}/t.jsonl`]: lines(typed('one')) });
  const chatIn = (id, uri) => chatRows(id, [asked('hi')], { workspaceIdentifier: { uri } });
  await writeEditor(home, { ...chatIn('a', '/srv/app'), ...chatIn('b', '/srv-app') });
  expect((await loaded(home, 't')).project).toBeNull();
});
