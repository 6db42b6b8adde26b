import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statsOf } from '@vibe-replay/model';
import { filesBelow } from '@vibe-replay/platform';
import { afterAll, describe, expect, test } from 'vitest';
import { FIXTURES, hostAt, PIXEL, removeScratch, scratch, writeFiles } from '../../testing.ts';
import { contextAt, fromParts, load, open, outline, withAnyFields } from '../testing.ts';
import { gemini } from './index.ts';
import { roots } from './places.ts';

afterAll(removeScratch);

const HOME = join(FIXTURES, 'gemini/home');
const [DOCUMENT, LOG] = filesBelow(HOME).filter((path) => path.includes('session-'));
const CHATS = '.gemini/tmp/app/chats';
const MAIN = `${CHATS}/session-2026-01-01T00-00-abcd1234.jsonl`;

const header = (more = {}) => ({
  sessionId: 'abcd1234-1',
  projectHash: createHash('sha256').update('/srv/app').digest('hex'),
  ...more,
});
const user = (text, more = {}) => ({ id: text, type: 'user', content: [{ text }], ...more });
const reply = (text, more = {}) => ({ id: text, type: 'gemini', content: text, model: 'gemini-2.5-pro', ...more });
const answer = (id, response) => ({ functionResponse: { id, response } });
const call = (name, args, output = '', more = {}) => ({
  id: name,
  name,
  args,
  status: 'success',
  result: [answer(name, { output })],
  ...more,
});
const calling = (...toolCalls) => reply('', { id: 'calls', toolCalls });
const find = async (files) => (await gemini.find(contextAt(scratch(files)))).listings;
const openCopy = (content) => open(join(scratch({ copy: content }), 'copy'));
const read = (...records) => openCopy([header(), ...records]);
const steps = async (...records) => outline((await read(...records)).events);

describe('recorded sessions', () => {
  test.each([DOCUMENT, LOG])('have their true counts, outcomes and change (%#)', async (path) => {
    const session = await open(path);
    expect(statsOf(session)).toMatchObject({
      prompts: 2,
      toolCalls: 4,
      toolErrors: 1,
      tokens: { input: 6200, cacheRead: 4000, cacheWrite: 0, output: 381 },
    });
    expect(session).toMatchObject({ source: 'gemini', project: '/home/dev/shop-api', warnings: [], notes: [] });
    expect(session.events.filter(({ type }) => type === 'reply')).toHaveLength(6);
    expect(session.events[2].text).toBe('Let me read the cart module.');
    expect(session.events.find(({ exitCode }) => exitCode)).toMatchObject({
      exitCode: 2,
      output: "ls: cannot access 'lint.js': No such file or directory",
    });
    expect(session.changes).toMatchObject([{ path: '/home/dev/shop-api/src/cart.js', basis: 'net', added: 1 }]);
    expect(await openCopy(`\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`)).toEqual(session);
  });

  test('are found, and their parts give the same session', async () => {
    const { listings } = await gemini.find(contextAt(HOME));
    expect(listings.map(({ path }) => path)).toEqual([DOCUMENT, LOG]);
    for (const listing of listings) expect(await fromParts(gemini, listing)).toEqual(await load(listing));
  });

  test.each([DOCUMENT, LOG])('keep what is whole when they are cut short (%#)', async (path) => {
    const text = readFileSync(path, 'utf8');
    const session = await openCopy(text.slice(0, text.indexOf('Running the linter')));
    expect(statsOf(session)).toMatchObject({ prompts: 2, toolCalls: 2 });
    expect(session.warnings).toHaveLength(1);
  });

  test('a document is read with its keys in any order', async () => {
    const { messages, ...rest } = JSON.parse(readFileSync(DOCUMENT, 'utf8'));
    expect(await openCopy(JSON.stringify({ messages, ...rest }, null, 1))).toEqual(await open(DOCUMENT));
  });

  test('fields of any shape give a valid session', async () => {
    const [first, ...rest] = readFileSync(LOG, 'utf8').trim().split('\n');
    const tools = ['write_todos', 'ask_user', 'invoke_agent', 'glob', 'web_fetch', 'write_file', 'read_many_files'];
    const args = { todos: [{ status: 'pending' }], questions: [{ options: [{}] }], include: ['a'], content: 'a' };
    await withAnyFields(
      [
        ...rest.map((line) => JSON.parse(line)),
        calling(...tools.map((name) => call(name, args))),
        { $rewindTo: 'calls' },
      ],
      (records) => openCopy([first, ...records]),
    );
  });
});

describe('places', () => {
  test.each([
    ['linux', '/home/a', {}, '/home/a/.gemini/tmp'],
    ['darwin', '/Users/a', {}, '/Users/a/.cache/.gemini/tmp'],
    ['win32', 'C:\\Users\\a', {}, 'C:\\Users\\a\\.gemini\\tmp'],
    ['linux', '/home/a', { GEMINI_CLI_HOME: '/data' }, '/data/.gemini/tmp'],
  ])('on %s in %s with %j', (platform, home, env, root) => {
    expect(roots(hostAt(home, { platform, env }))).toContain(root);
  });

  test.each([
    [{ '.gemini/tmp/app/.project_root': '/srv/marked\n' }, '/srv/marked'],
    [{ '.gemini/projects.json': '{"projects":{"/srv/named":"app"}}' }, '/srv/named'],
    [{ '.gemini/projects.json': '{"projects":{"/srv/app":"renamed"}}' }, '/srv/app'],
    [{}, null],
  ])('the project comes from %j', async (files, project) => {
    expect(await find({ [MAIN]: [header(), user('a')], ...files })).toMatchObject([{ project }]);
  });

  test('a resumed document gives way to its log, and a later file goes on from it', async () => {
    const listings = await find({
      [MAIN.slice(0, -1)]: JSON.stringify(header({ messages: [user('old')] }), null, 2),
      [MAIN]: [header(), user('a'), { $set: { summary: 'Title' } }],
      [MAIN.replace('00-00', '00-09')]: [header(), user('a'), user('b')],
      [MAIN.replace('abcd', 'idle')]: [header({ sessionId: 'idle' }), { id: 'i', type: 'info', content: 'Update' }],
    });
    expect(listings).toMatchObject([{ title: 'Title' }]);
    expect(outline((await fromParts(gemini, listings[0])).events)).toEqual(['a', 'b']);
  });

  test('other files are not claimed', async () => {
    const others = filesBelow(FIXTURES).filter((path) => !path.includes('gemini'));
    for (const path of others) expect(await gemini.open(path, contextAt(HOME))).toBeNull();
  });
});

describe('the log', () => {
  const abc = [user('a'), reply('b', { tokens: { input: 5 } }), user('c')];

  test.each([
    [{ $rewindTo: 'b' }, ['a', ['b', 'c'], 'd']],
    [{ $rewindTo: 'unknown' }, [['a', 'b', 'c'], 'd']],
    [{ $patch: { id: 'b', content: 'B' } }, ['a', 'B', 'c', 'd']],
    [{ $patch: { removeIds: ['b'] } }, ['a', 'c', 'd']],
    [{ $patch: { orderIds: ['b', 'a'] } }, ['c', 'b', 'a', 'd']],
    [{ $set: { messages: [user('x'), user('a')] } }, ['x', 'a', 'd']],
    [user('A', { id: 'a' }), ['A', 'b', 'c', 'd']],
  ])('folds %j, and still counts what was spent', async (record, expected) => {
    const session = await read(...abc, record, user('d'));
    expect(outline(session.events)).toEqual(expected);
    expect(statsOf(session).tokens.input).toBe(5);
  });

  const compressed = [
    user('<state_snapshot>So far</state_snapshot>'),
    reply('Got it.', { model: undefined }),
    user('c', { id: 'copy' }),
  ];
  test.each([[[...compressed, { $patch: { removeIds: ['a', 'b', 'c'] } }]], [[{ $set: { messages: compressed } }]]])(
    'compression keeps what was said, once (%#)',
    async (records) => {
      expect(await steps(...abc, ...records, user('d'))).toEqual(['a', 'b', 'c', 'compaction', 'd']);
    },
  );

  test('a patch gives each call its own answer, unless that is a stub', async () => {
    const result = [answer('one', { output: '<tool_output_masked>' }), answer('two', { output: 'new' })];
    const toolCalls = ['one', 'two'].map((id) => ({ id, result }));
    const { events } = await read(calling(call('one', {}, 'whole'), call('two', {})), {
      $patch: { id: 'calls', toolCalls },
    });
    expect(events.map(({ output }) => output)).toEqual(['whole', 'new']);
  });
});

test('only what the user typed is a prompt', async () => {
  const { events } = await read(
    user('<hook_context>x</hook_context>'),
    user('System: Please continue.'),
    user('See @a.ts\n--- Content from referenced files ---\ntext'),
    user('Expanded', { displayContent: [{ text: '/review all' }] }),
    user('I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\na.ts\n```'),
    user('picture', { content: [{ inlineData: { data: PIXEL } }] }),
    { id: 'e', type: 'error', content: 'Quota' },
    reply('[The previous response was interrupted before it completed.]'),
  );
  expect(events).toMatchObject([
    { type: 'prompt', text: 'See @a.ts' },
    { type: 'command', text: '/review all' },
    { type: 'command', text: 'ls', output: 'a.ts' },
    { type: 'prompt', images: ['image1'] },
    { kind: 'apiError', text: 'Quota' },
    { kind: 'interrupt' },
  ]);
});

test('calls have their real outcome and detail', async () => {
  const { events, changes } = await read(
    calling(
      call('run_shell_command', { dir_path: 'web' }, 'Output: Exit Code: 1\nExit Code: 1\nfine\nProcess Group PGID: 7'),
      call('run_shell_command', {}, 'Output: (empty)\nSignal: 9'),
      call('write_file', { file_path: '/srv/app/a', content: 'one\n' }, 'Successfully created and wrote'),
      call('replace', { file_path: 'a', old_string: 'one', new_string: 'two' }),
      call('write_file', { file_path: 'b', content: '' }, '', { status: 'cancelled' }),
      call('glob', {}, '', { status: 'error', result: [answer('glob', { error: 'No folder' })] }),
      call('mcp_db_query', {}, '', { status: 'scheduled', result: null }),
      call('ask_user', { questions: [{ question: 'Which?' }] }, '{"answers":{"0":"This"}}'),
    ),
  );
  expect(events).toMatchObject([
    { outcome: 'ok', exitCode: 0, input: { workdir: '/srv/app/web' }, output: 'Exit Code: 1\nExit Code: 1\nfine' },
    { outcome: 'failed', output: '' },
    { edits: [{ action: 'create' }] },
    { edits: [{ path: '/srv/app/a' }] },
    { outcome: 'rejected' },
    { outcome: 'failed', output: 'No folder' },
    { kind: 'mcp', outcome: 'unknown', output: null },
    { questions: [{ text: 'Which?', answer: 'This' }] },
  ]);
  expect(changes).toMatchObject([{ status: 'created', hunks: [{ diff: '+two' }] }]);
});

test('a sub-agent is nested under its call, and its file opens the whole session', async () => {
  const agent = `${CHATS}/abcd1234-1/helper.jsonl`;
  const home = scratch({ [MAIN]: [header(), user('a'), calling(call('invoke_agent', {}, '', { agentId: 'helper' }))] });
  const [listing] = (await gemini.find(contextAt(home))).listings;
  const before = listing.stamp();
  writeFiles(home, {
    [agent]: [header({ sessionId: 'helper', kind: 'subagent' }), user('a'), reply('found', { tokens: { output: 3 } })],
  });
  expect(listing.stamp()).not.toBe(before);
  expect((await gemini.find(contextAt(home))).listings).toHaveLength(1);
  const session = await open(join(home, agent));
  expect(outline(session.events)).toEqual(['a', ['found']]);
  expect(session.usage).toMatchObject([{ agent: '2', output: 3 }]);
  expect(await fromParts(gemini, listing)).toEqual(session);
});
