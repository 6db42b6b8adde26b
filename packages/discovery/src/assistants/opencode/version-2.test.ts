import { join } from 'node:path';
import { requestKey, statsOf } from '@vibe-replay/model';
import { afterAll, expect, test } from 'vitest';
import { PIXEL, removeScratch, scratch, writeDatabase } from '../../testing.ts';
import { callsOf, contextAt, fromParts, load, open, outline, withAnyFields } from '../testing.ts';
import { opencode } from './index.ts';
import * as old from './testing.ts';

afterAll(removeScratch);

const SCHEMA = `CREATE TABLE session_v2 (id, parent_id, fork_session_id, directory, title, time_updated);
  CREATE TABLE session_message (id, session_id, type, seq, time_created, data);`;
const OLD_SCHEMA = `CREATE TABLE session (id, time_updated); CREATE TABLE message (id, session_id, data);
  CREATE TABLE part (id, message_id, session_id, data)`;

const text = (words) => ({ type: 'text', text: words });
const user = (words, more = {}) => ({ type: 'user', text: words, ...more });
const reply = (...content) => ({
  type: 'assistant',
  model: { id: 'm' },
  content,
  tokens: { input: 100, output: 20, reasoning: 10 },
});
const tool = (name, input, texts, metadata = {}) => ({
  type: 'tool',
  name,
  state: { status: 'completed', input, content: texts.map(text), metadata },
});

const WORK = [
  user('Fix it', { files: [{ mime: 'image/png', data: PIXEL }] }),
  reply(
    tool('read', { path: 'a' }, ['Read file a, lines 4-4\n4: two']),
    tool('edit', { path: 'a', oldString: 'two', newString: '2' }, [], {
      files: [{ patch: '@@ -4 +4 @@\n-two\n+2\n' }],
    }),
    tool('write', { path: 'b', content: 'b\n' }, ['Created file successfully: b']),
    tool('shell', { command: 'make' }, ['no\n', 'Exited with code 3'], { exit: 3 }),
  ),
  { type: 'synthetic', text: '<system-reminder>Mind</system-reminder>' },
  { type: 'shell', command: 'ls', output: { output: 'a b' } },
  { type: 'compaction', status: 'completed', summary: 'So far' },
  { type: 'idle', outcome: 'interrupted' },
];

async function listingsOf(sessions, oldTables?) {
  const home = scratch();
  await writeDatabase(join(home, old.DATABASE), SCHEMA + (oldTables ? OLD_SCHEMA : ''), {
    session_v2: sessions.map(({ id, parent = null, fork = null }) => [id, parent, fork, '/srv/app', 'Title', 2000]),
    session_message: sessions.flatMap(({ id, messages }) =>
      messages.map(({ type, ...data }, seq) => [
        `${id}${seq}`,
        id,
        type,
        seq,
        1000 + seq,
        { ...data, time: { created: 1000 + seq } },
      ]),
    ),
    ...oldTables,
  });
  const { listings, skipped } = await opencode.find(contextAt(home));
  expect(skipped).toEqual([]);
  return listings;
}

const openExport = (data) => open(join(scratch({ any: JSON.stringify(data) }), 'any'));
const INFO = { id: 'ses_a', time: { created: 1 }, location: { directory: '/srv/app' } };

test('every kind of message is read, from the database, its archived excerpt and an export', async () => {
  const [listing] = await listingsOf([{ id: 'a', messages: WORK }]);
  const sessions = [
    await load(listing),
    await fromParts(opencode, listing),
    await openExport({ info: INFO, messages: WORK }),
  ];
  for (const session of sessions) {
    expect(session.events).toMatchObject([
      { type: 'prompt', text: 'Fix it', images: ['image1'] },
      { kind: 'read', path: '/srv/app/a', output: 'two', startLine: 4 },
      { edits: [{ path: '/srv/app/a', hunks: [{ oldStart: 4, diff: '-two\n+2' }] }] },
      { edits: [{ action: 'create' }] },
      { outcome: 'failed', exitCode: 3, output: 'no\n' },
      { kind: 'automated', detail: 'Mind' },
      { type: 'command', text: 'ls', output: 'a b' },
      { type: 'compaction', summary: 'So far' },
      { kind: 'interrupt' },
    ]);
    expect(statsOf(session).tokens).toMatchObject({ input: 100, output: 30 });
  }
});

test.each([
  [2000, 'Old'],
  [1500, 'New'],
])('a session that an upgrade copied, last changed at %i in the old tables, is listed once: %s', async (time, said) => {
  const listings = await listingsOf([{ id: 'a', messages: [user('New')] }], {
    session: [['a', time]],
    message: [['m', 'a', { role: 'user' }]],
    part: [['p', 'm', 'a', text('Old')]],
  });
  expect((await Promise.all(listings.map(load))).map(({ events }) => outline(events))).toEqual([[said]]);
});

test('a fork names its original, and its copies have the original’s keys', async () => {
  const listings = await listingsOf([
    { id: 'a', messages: WORK },
    { id: 'b', fork: 'a', messages: WORK },
  ]);
  const [original, fork] = await Promise.all(listings.map(load));
  const keys = (session) => [session.usage.map(requestKey), session.events.map((each) => each.copyKey)];
  expect(fork.forkOf).toBe('a');
  expect(fork.events[0].copyKey).toBeDefined();
  expect(keys(fork)).toEqual(keys(original));
});

test('a sub-agent is nested, or without its parent is a session with a delegated brief', async () => {
  const messages = [user('You are a subagent spawned by another session.\nLook'), reply(text('Found'))];
  const call = tool('subagent', {}, ['<subagent sessionID="b">\nFound\n</subagent>'], { sessionID: 'b' });
  const listings = await listingsOf([
    { id: 'a', messages: [reply(call)] },
    { id: 'b', parent: 'a', messages },
    { id: 'c', parent: 'gone', messages: [...messages, user('Go on')] },
  ]);
  const [parent, orphan] = await Promise.all(listings.map(load));
  expect(callsOf(parent)).toMatchObject([{ output: 'Found', events: [{ text: 'Found' }] }]);
  expect(orphan.events[0]).toMatchObject({ type: 'prompt', text: 'Look', delegated: true });
  expect(orphan.events.at(-1)).toMatchObject({ type: 'notice', kind: 'automated', detail: 'Go on' });
});

test.each([
  ['1.3.15', undefined, 20],
  ['1.3.16', undefined, 30],
  ['1.10.0', undefined, 30],
  ['1.3.7', 130, 30],
  ['local', 120, 20],
])('version %s with a total of %s has %i output tokens', async (version, total, output) => {
  const messages = [{ ...old.step(old.text('A')), tokens: { total, input: 100, output: 20, reasoning: 10 } }];
  const [exported] = old.stored({ ses_a: { version, messages } });
  expect(statsOf(await openExport(exported)).tokens.output).toBe(output);
});

test('an export that begins at time zero is still one', async () => {
  const { events } = await openExport({ info: { ...INFO, time: { created: 0 } }, messages: [user('Go')] });
  expect(outline(events)).toEqual(['Go']);
});

test('an export that was cut short is called so', async () => {
  const cut = JSON.stringify({ info: INFO, messages: WORK }, null, 2).slice(0, -40);
  await expect(open(join(scratch({ cut }), 'cut'))).rejects.toThrow(/cut short/);
});

test('fields of any shape give a valid session', () =>
  withAnyFields(WORK, (messages) => openExport({ info: INFO, messages })));
