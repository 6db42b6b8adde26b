import { join } from 'node:path';
import { insightsOf, statsOf } from '@vibe-replay/model';
import { afterAll, expect, test } from 'vitest';
import { FIXTURES, PIXEL, removeScratch, scratch } from '../../testing.ts';
import { callsOf, contextAt, fromParts, jsonLinesIn, open, outline, withAnyFields } from '../testing.ts';
import { copilotCli } from './index.ts';

afterAll(removeScratch);

const event = (type, data = {}, more = {}) => ({ type, data, ...more });
const user = (content, more = {}) => event('user.message', { content, ...more });
const reply = (content, outputTokens = 10) => event('assistant.message', { content, model: 'm', outputTokens });
const tool = (toolName, args, content = '', detailedContent = '', toolCallId = 'c') => [
  event('tool.execution_start', { toolCallId, toolName, arguments: args }),
  event('tool.execution_complete', { toolCallId, success: true, result: { content, detailedContent } }),
];
const shutdown = (inputTokens, outputTokens, more = {}) =>
  event('session.shutdown', { modelMetrics: { m: { usage: { inputTokens, outputTokens, ...more } } } });
const log = (events, start = {}) =>
  [
    event('session.start', { sessionId: 'one', version: 1, context: { cwd: '/srv/app' }, ...start }),
    ...events.flat(),
  ].map((each, index) => ({ id: `e${index}`, timestamp: new Date(Date.UTC(2026, 0, 1, 0, 0, index)), ...each }));
const openLines = (lines) => open(join(scratch({ any: lines }), 'any'));
const read = (events, start?) => openLines(log(events, start));

test('the totals at exit are shared among the requests, without counting the cache twice', async () => {
  const cache = { cacheReadTokens: 60, cacheWriteTokens: 9 };
  const bill = event('session.usage_checkpoint', { totalNanoAiu: 150e9 });
  const session = await read([reply('a'), reply('b'), bill, shutdown(100, 20, cache)]);
  expect(session).toMatchObject({ usage: { length: 2 }, reportedCostUsd: 1.5 });
  expect(insightsOf(session, []).context).toEqual([]);
  expect(statsOf(session)).toMatchObject({
    tokens: { input: 31, output: 20, cacheRead: 60, cacheWrite: 9 },
    lowerBound: false,
  });
});

test.each([
  ['go on', [shutdown(500, 40)], 500, false],
  ['start again', [shutdown(400, 30)], 500, false],
  ['are missing', [], 100, true],
])('after a resume, totals that %s count once', async (_, ending, input, lowerBound) => {
  const session = await read([reply('a'), shutdown(100, 10), event('session.resume'), reply('b', 30), ending]);
  expect(statsOf(session)).toMatchObject({ tokens: { input, output: 40 }, lowerBound });
});

test('only what was typed is a prompt, and an agent’s opening brief is delegated', async () => {
  const { events } = await read([
    user('Review it', { source: 'agent-x' }),
    user('<system_reminder>\nMind\n</system_reminder>', { source: 'system' }),
    user('More', { source: 'agent-x' }),
    user('Go on', { isAutopilotContinuation: true }),
    event('session.binary_asset', { assetId: 'p', data: PIXEL }),
    user('Stop', { delivery: 'steering', attachments: [{ mimeType: 'image/png', assetId: 'p' }] }),
    event('tool.user_requested', { toolCallId: 'c', toolName: 'local_shell', arguments: { command: 'ls' } }),
    tool('local_shell', {}, 'a.txt'),
  ]);
  expect(events).toMatchObject([
    { type: 'prompt', delegated: true },
    { kind: 'automated', detail: 'Mind' },
    { kind: 'automated', detail: 'More' },
    { kind: 'automated', detail: 'Go on' },
    { type: 'prompt', midTurn: true, images: ['image1'] },
    { type: 'command', text: 'ls', output: 'a.txt' },
  ]);
});

test('a command’s outcome is its exit code, even one that comes later', async () => {
  const session = await read([
    tool('bash', { command: 'a' }, 'no\n<exited with exit code 2>'),
    tool('bash', { command: 'b' }, '<command started in background with shellId: s>'),
    tool('bash', { command: 'c' }, '<command with shellId: t is still running after 30 seconds.>'),
    tool('read_bash', { shellId: 's' }, '<shellId: s completed with exit code 1>'),
  ]);
  expect(callsOf(session).slice(0, 3)).toMatchObject([
    { outcome: 'failed', exitCode: 2, output: 'no' },
    { outcome: 'failed', exitCode: 1 },
    { outcome: 'unknown', exitCode: null },
  ]);
});

test('an answer that autopilot gave is not the user’s', async () => {
  const ask = (answer) => tool('ask_user', { question: 'Which?', choices: ['Red'] }, answer);
  const session = await read([ask('User selected: Red'), ask('User responded: The user is not available to respond')]);
  expect(callsOf(session).map(({ questions }) => questions[0].answer)).toEqual(['Red', null]);
});

test('a whole view is an edit’s base, and the client’s own files are no changes', async () => {
  const { changes } = await read([
    tool('view', { path: 'f' }, 'a\nb\n', '@@ -1,2 +1,2 @@\n a\n b\n'),
    tool('edit', { path: 'f', old_str: 'b', new_str: 'B' }, '', '@@ -1,2 +1,2 @@\n a\n-b\n+B\n'),
    tool('apply_patch', '*** Begin Patch\n*** Add File: g\n+new\n*** End Patch'),
    tool('create', { path: '/home/a/.copilot/session-state/one/plan.md', file_text: 'Plan' }),
  ]);
  expect(changes).toMatchObject([
    { path: '/srv/app/f', basis: 'net', versions: [{ inexact: true }, { inexact: true }] },
    { path: '/srv/app/g', status: 'created' },
  ]);
});

test('a sub-agent’s lines are nested under its call, and a rewind is folded', async () => {
  const own = [event('subagent.started', { toolCallId: 'c' }), user('Look', { source: 'agent-one' }), reply('Found')];
  const { events } = await read([
    user('Undone'),
    event('session.snapshot_rewind', { upToEventId: 'e1' }),
    tool('task', { prompt: 'Look' }),
    reply('Waiting'),
    own.map((each) => ({ ...each, agentId: 'a1' })),
  ]);
  expect(outline(events)).toEqual([['Undone'], ['Found'], 'Waiting']);
});

test.each([
  ['github.com', 'https://github.com/acme/app'],
  ['me:word@github.com', null],
])('the remote on %s is %s', async (repositoryHost, remote) => {
  const context = { cwd: '/srv/app', branch: 'dev', repository: 'acme/app', repositoryHost };
  expect(await read([user('A')], { context })).toMatchObject({ remote, branch: 'dev' });
});

test.each([
  ["name: 'Cart: totals'", 'Cart: totals'],
  ['summary: Fix the ca...', ''],
])('with %s beside it, the recorded title is "%s"', async (yaml, title) => {
  const folder = '.copilot/session-state/one';
  const home = scratch({ [`${folder}/events.jsonl`]: log([user('Fix the cart')]), [`${folder}/workspace.yaml`]: yaml });
  const { listings } = await copilotCli.find(contextAt(home));
  expect((await fromParts(copilotCli, listings[0])).title).toBe(title);
});

test('a later version is read with a warning', async () => {
  expect((await read([user('A')], { version: 2 })).warnings).toEqual([expect.stringContaining('version 2')]);
});

test('any value in any field gives a valid session or a message', async () => {
  const { listings } = await copilotCli.find(contextAt(join(FIXTURES, 'copilot-cli/home')));
  await withAnyFields(jsonLinesIn(listings[0].path), (lines) =>
    openLines(lines).catch(({ message }) => expect(message).toMatch(/is not a session|No message could be read/)),
  );
});
