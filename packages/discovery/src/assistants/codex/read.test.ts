import { join } from 'node:path';
import { commitsOf, statsOf } from '@vibe-replay/model';
import { filesBelow } from '@vibe-replay/platform';
import { afterAll, describe, expect, test } from 'vitest';
import { NO_PROGRESS } from '../../kit/source.ts';
import { addShellActions } from '../../shell/session.ts';
import { FIXTURES, PIXEL, removeScratch, scratch } from '../../testing.ts';
import { callsOf, checked, jsonLinesIn, outline, withAnyFields } from '../testing.ts';
import { readSession } from './read.ts';
import { call, event, message, meta, prompt, read, response, rolloutName, THREAD } from './testing.ts';

afterAll(removeScratch);

const pathOf = (part) => filesBelow(join(FIXTURES, 'codex')).findLast((path) => path.includes(part));
const recorded = (part) => readSession(pathOf(part), NO_PROGRESS);
const tokens = (session) => Object.values(statsOf(session).tokens).reduce((a, b) => a + b);
const [PAGINATED, LEGACY_CODE, DIRECT] = ['_01a2ad06-3d24', '01a2ad06-2547', '01a2ad06-2562'];
const LEGACY = '06-01-59';

describe('recorded sessions', () => {
  test.each([
    ['legacy', LEGACY, '3ff023c'],
    ['compressed', '.zst', '3ff023c'],
    ['code mode', '01a2abc9', '8099af2'],
    ['paginated', '01a2abca-de2e', '1730960'],
  ])('%s gives each thing once, with its real outcome', (_, part, sha) => {
    const session = recorded(part);
    expect(session.events.map((each) => (each.type === 'tool' ? each.outcome : each.type)).join(' ')).toBe(
      'prompt thinking reply ok thinking reply ok reply prompt reply failed thinking reply ok reply',
    );
    expect(statsOf(session).tokens).toEqual({ input: 6200, output: 321, cacheRead: 4000, cacheWrite: 0 });
    expect(callsOf(session)[2]).toMatchObject({
      command: 'ls lint.js',
      exitCode: 2,
      output: expect.stringMatching(/^ls: /),
    });
    expect(session.changes).toMatchObject([{ path: '/home/dev/shop-api/src/cart.js', added: 1, removed: 1 }]);
    expect(commitsOf(addShellActions(session).events)).toMatchObject([{ sha }]);
    expect(session).toMatchObject({ project: '/home/dev/shop-api', branch: 'main', title: '', warnings: [] });
  });

  test('a paginated fork has its own turns and tokens only', () => {
    const [fork, parent] = [recorded('01a2abd2'), recorded('01a2abca-de2e')];
    expect([fork.forkOf, statsOf(fork).prompts, tokens(fork)]).toEqual([parent.id, 1, 4356]);
    expect(new Set([...fork.usage, ...parent.usage].map(({ id }) => id)).size).toBe(9);
  });

  test('a legacy fork shares the ids of the requests that it copied', () => {
    const known = new Set(recorded(LEGACY_CODE).usage.map(({ id }) => id));
    expect(recorded('01a2ad06-3cf4').usage.filter(({ id }) => !known.has(id))).toHaveLength(1);
  });

  test.each([PAGINATED, LEGACY_CODE, DIRECT])(
    'a command that ends after later polls has its whole output (%s)',
    (part) => {
      expect(callsOf(recorded(part)).slice(0, 5)).toMatchObject([
        { kind: 'todo', todos: [{ status: 'active' }, { status: 'pending' }] },
        { kind: 'edit', outcome: 'ok' },
        { kind: 'edit', outcome: 'failed', edits: [{ path: '/home/dev/shop-api/new.txt' }] },
        { kind: 'shell', outcome: 'failed', exitCode: 3, output: 'begun\nended\n' },
        { name: 'write_stdin', outcome: 'ok' },
      ]);
    },
  );

  test('added, deleted and moved files are changes, as is a patch given to the shell', () => {
    expect(recorded(DIRECT).changes.map(({ path, status }) => `${path.split('/').at(-1)} ${status}`)).toEqual([
      'gone.txt deleted',
      'new.txt modified',
      'notes.md created',
      'old.txt deleted',
      'via.txt created',
    ]);
  });

  test.each(['01a2ad0d-5c8c', '01a2ad0d-5c7f'])('declined calls are rejected and change nothing (%s)', (part) => {
    const session = recorded(part);
    expect([callsOf(session).map(({ outcome }) => outcome), session.changes]).toEqual([['rejected', 'rejected'], []]);
  });

  test.each([PAGINATED, LEGACY_CODE])('a sub-agent is nested without its copy of the parent (%s)', (part) => {
    const session = recorded(part);
    const agent = callsOf(session).find(({ kind }) => kind === 'agent');
    expect(outline(agent.events)).toEqual(['exec_command', 'Done.']);
    expect(session.usage.filter((request) => request.agent === agent.step)).toHaveLength(2);
  });

  test('a revert folds the dropped turn, after a user command, an interrupt, an error and a compaction', () => {
    expect(outline(recorded(PAGINATED).events).slice(-10)).toEqual([
      'echo mine',
      'Wait a while',
      'exec_command',
      'Interrupted by the user',
      'Fail now',
      'The mock refused',
      'compaction',
      ['Take a wrong turn', 'Done.'],
      'Take the right turn',
      'Done.',
    ]);
  });
});

describe('prompts', () => {
  test('editor context, injected text and delegated text are not the user’s words', () => {
    const { events } = read(
      meta(),
      prompt('# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nRename it\n'),
      message('user', 'Warning: a reminder that Codex added'),
      message('assistant', 'Renamed'),
      prompt('<codex_delegation><input>Check the build</input></codex_delegation>'),
      prompt('<div> is not closed'),
    );
    expect(outline(events)).toEqual(['Rename it', 'Renamed', 'Message from another thread', '<div> is not closed']);
  });

  test('a delegated brief is the request, unescaped, and a later one is a notice', () => {
    const delegation = (text) => prompt(`<codex_delegation>\n  <input>${text}</input>\n</codex_delegation>`);
    expect(read(meta(), delegation('Add Q&amp;A to &lt;nav&gt;'), delegation('Rebase')).events).toMatchObject([
      { type: 'prompt', delegated: true, text: 'Add Q&A to <nav>' },
      { kind: 'automated', detail: 'Rebase' },
    ]);
  });

  test.each([
    [
      prompt('<heartbeat><automation_id>ci</automation_id><instructions>Look</instructions></heartbeat>'),
      'Automation ci',
    ],
    [prompt('Automation: Nightly\nAutomation ID: n\nLast run: never\n\nLook'), 'Automation Nightly'],
    [message('user', '<hook_prompt hook_run_id="1">Look</hook_prompt>'), 'Message from a hook'],
    [prompt('<hook_prompt>Look</hook_prompt>'), 'Message from a hook'],
    [message('user', '<goal_context>Go on. <objective>Look</objective></goal_context>'), 'Reminder of the goal'],
    [
      message('user', '<subagent_notification>{"status":{"completed":"Look"}}</subagent_notification>'),
      'Report from a sub-agent',
    ],
  ])('what nobody typed is a labelled notice (%#)', (records, text) => {
    expect(read(meta(), prompt('a'), records).events.slice(1)).toMatchObject([
      { kind: 'automated', text, detail: 'Look' },
    ]);
  });

  test.each([
    ['Done.\n\n::git-stage{cwd="/a}b"}\n::git-create-pr{url="u" isDraft=true}', 'Done.'],
    ['Done.\n<oai-mem-citation>\n<citation_entries>\nx\n</citation_entries>\n</oai-mem-citation>', 'Done.'],
    ['::code-comment{title="Leak" body="Close \\"it\\"." file="a.js" start=3}', '**Leak** `a.js:3`\n\nClose "it".'],
    ['<heartbeat automation_id="ci" message="Q&amp;A is green."/>', 'Q&A is green.'],
    ['Write ` ::git-stage{}` or\n```\n::git-push{}\n```', 'Write ` ::git-stage{}` or\n```\n::git-push{}\n```'],
  ])('a reply is shown without the app’s markup (%#)', (written, shown) => {
    expect(outline(read(meta(), message('assistant', written)).events)).toEqual([shown]);
  });

  test('a mention is its name or path, and a link of the user’s own stays', () => {
    const { events } = read(meta(), prompt('[$tidy](/s/tidy/SKILL.md) [a.ts](src/a.ts), see [this](https://x.test/a)'));
    expect(outline(events)).toEqual(['$tidy src/a.ts, see [this](https://x.test/a)']);
  });

  test('an attached picture comes from the model’s copy, and a second prompt in a turn is mid-turn', () => {
    const content = [
      { text: '<image name=[Image #1]>' },
      { image_url: `data:image/png;base64,${PIXEL}` },
      { text: 'See' },
    ];
    const { events } = read(
      meta(),
      event('task_started'),
      response('message', { role: 'user', content }),
      event('user_message', { message: 'See', local_images: ['/srv/a.png'] }),
      prompt('And this'),
    );
    expect(events).toMatchObject([{ text: 'See', images: ['image1'], midTurn: false }, { midTurn: true }]);
  });

  test('a file without envelopes is read', () => {
    const session = read(
      { id: THREAD, timestamp: '2025-08-01T10:00:00.000Z', instructions: null },
      { record_type: 'state' },
      [
        message('user', '<environment_context>\n<cwd>/srv/old</cwd>\n</environment_context>'),
        message('user', 'List it'),
        ...call('shell', { command: ['ls', 'a b'] }, '{"output":"no","metadata":{"exit_code":1}}'),
      ].map(({ payload }) => payload),
    );
    expect(session).toMatchObject({
      project: '/srv/old',
      updatedAt: '2025-08-01T10:00:00.000Z',
      events: [
        { text: 'List it', time: null },
        { command: "ls 'a b'", outcome: 'failed', output: 'no' },
      ],
    });
  });

  test('rollbacks drop whole turns, and never count a dropped one again', () => {
    const back = (num_turns) => event('thread_rolled_back', { num_turns });
    const { events } = read(meta(), prompt('a'), prompt('b'), prompt('c'), back(1), prompt('d'), back(2), prompt('e'));
    expect(outline(events)).toEqual(['a', ['b', 'c', 'd'], 'e']);
  });
});

describe('tokens', () => {
  const count = (total, last) =>
    event('token_count', {
      info: { total_token_usage: { input_tokens: total }, last_token_usage: last && { input_tokens: last } },
    });
  const turn = (turn_id, text) => [event('task_started', { turn_id }), ...prompt(text), message('assistant', 'ok')];

  test('totals without a last request are subtracted, and a fork’s copy has the same ids', () => {
    const lines = [meta(), ...prompt('a'), count(100), count(100), count(250)];
    const [parent, fork] = [read(lines), read(meta({ id: 'fork', forked_from_id: THREAD }), lines, count(300, 50))];
    expect(fork.usage.map(({ input }) => input)).toEqual([100, 150, 50]);
    expect(fork.usage.slice(0, 2)).toEqual(parent.usage);
  });

  test('the priority tier is fast until the settings change', () => {
    const tier = (service_tier) => event('thread_settings_applied', { thread_settings: { service_tier } });
    const { usage } = read(meta(), prompt('a'), count(1), tier('priority'), count(2), tier(null), count(3));
    expect(usage.map(({ fast }) => fast)).toEqual([false, true, false]);
  });

  test.each([
    ['ids', THREAD.replace('0190', '0180'), THREAD.replace('0190', '0191'), '00.000'],
    ['times', 't1', 't2', '09.000'],
  ])('a sub-agent alone tells its own turns by their %s', (_, copied, own, seconds) => {
    const session = read(
      meta({ forked_from_id: 'gone', parent_thread_id: 'gone' }),
      [meta({ id: 'gone' }), ...turn(copied, 'a'), count(100, 100)],
      [...turn(own, 'b'), { ...count(130, 30), timestamp: `2026-03-01T10:00:${seconds}Z` }],
      turn(`${own}0`, 'c'),
    );
    expect(session.usage).toMatchObject([{ input: 30 }]);
    expect(session.events).toMatchObject([{ text: 'b', delegated: true }, {}, { kind: 'automated', detail: 'c' }, {}]);
  });

  test('a legacy sub-agent does not pay for the turns that it inherited', () => {
    const child = THREAD.replace(/1$/, '2');
    const shared = [meta(), ...turn('t1', 'a'), count(100, 100)];
    const folder = scratch({
      [rolloutName()]: [...shared, ...call('spawn_agent', { message: 'b' }, JSON.stringify({ agent_id: child }))],
      [rolloutName(child)]: [
        meta({ id: child, forked_from_id: THREAD, parent_thread_id: THREAD }),
        ...shared,
        ...turn('t2', 'b'),
        count(100, 100),
        count(130, 30),
      ],
    });
    const { usage, events } = readSession(join(folder, rolloutName()), NO_PROGRESS);
    expect(usage).toMatchObject([
      { input: 100, agent: null },
      { input: 30, agent: '3' },
    ]);
    expect(outline(events[2].events)).toEqual(['ok']);
  });
});

describe('damage', () => {
  test('a broken prompt event costs neither the prompt nor what follows', () => {
    const session = read(meta(), prompt('a'), message('user', 'b'), '{"timestamp":"20', message('assistant', 'c'));
    expect(outline(session.events)).toEqual(['a', 'b', session.warnings[0], 'c']);
    expect(session.usageIsPartial).toBe(true);
  });

  test.each([DIRECT, LEGACY_CODE, LEGACY, '01a2abc9'])('fields of any shape give a valid session (%s)', (part) =>
    withAnyFields(jsonLinesIn(pathOf(part)), (records) => checked(read(records))),
  );
});
