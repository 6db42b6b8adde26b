import { join } from 'node:path';
import { eventKey, requestKey, statsOf } from '@vibe-replay/model';
import { afterAll, expect, test } from 'vitest';
import { FIXTURES, PIXEL, removeScratch, scratch } from '../../testing.ts';
import { callsOf, contextAt, jsonLinesIn, open, outline, withAnyFields } from '../testing.ts';
import { pi } from './index.ts';

afterAll(removeScratch);

const timeAt = (second) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
const USAGE = { input: 10, output: 2, cacheRead: 5, cacheWrite: 1, cost: { total: 0.25 } };
const message = (role, content, more = {}) => ({ type: 'message', message: { role, content, ...more } });
const user = (content) => message('user', content);
const reply = (text, more = {}) => message('assistant', [{ type: 'text', text }], { usage: USAGE, ...more });
const tool = (name, args, output = '', more = {}) => [
  message('assistant', [{ type: 'toolCall', id: 'c', name, arguments: args }], { usage: USAGE, stopReason: 'toolUse' }),
  message('toolResult', [{ type: 'text', text: output }], { toolCallId: 'c', ...more }),
];
const log = (entries, header = {}) => [
  { type: 'session', version: 3, id: 'one', timestamp: timeAt(0), cwd: '/srv/app', ...header },
  ...entries.flat().map((entry, index) => ({
    id: `e${index}`,
    parentId: index ? `e${index - 1}` : null,
    timestamp: timeAt(index + 1),
    ...entry,
  })),
];
const openLines = (lines) => open(join(scratch({ any: lines }), 'any'));
const read = (entries, header?) => openLines(log(entries, header));

test('going back leaves an abandoned branch, whose tokens still count', async () => {
  const session = await read([user('A'), reply('a'), user('B'), reply('b'), { ...user('C'), parentId: 'e1' }]);
  expect(outline(session.events)).toEqual(['A', 'a', ['B', 'b'], 'C']);
  expect(statsOf(session)).toMatchObject({ prompts: 2, tokens: { input: 20, cacheRead: 10 }, lowerBound: false });
  expect(session.reportedCostUsd).toBe(0.5);
});

test('version 1, which has no links, is one thread', async () => {
  const unlinked = [user('A'), reply('a')].map((entry) => ({ ...entry, id: undefined, parentId: undefined }));
  expect(outline((await read(unlinked, { version: undefined })).events)).toEqual(['A', 'a']);
});

test('a fork names its original, and its copies have the original’s keys', async () => {
  const parentSession = '/x/2026-01-01T00-00-00-000Z_one.jsonl';
  const original = await read([user('A'), reply('a')]);
  const fork = await read([user('A'), reply('a')], { id: 'two', timestamp: timeAt(50), parentSession });
  const keys = (session) => [session.usage.map(requestKey), session.events.map((each) => eventKey(each, session))];
  expect(fork.forkOf).toBe('one');
  expect(keys(fork)).toEqual(keys(original));
  expect((await read([user('New')], { parentSession })).forkOf).toBeNull();
});

test('only what was typed is a prompt', async () => {
  const { events, title } = await read([
    user([{ type: 'image', data: PIXEL }]),
    user('<skill name="tidy" location="/s/SKILL.md">\nRules\n</skill>\n\nthe cart'),
    { type: 'custom_message', content: '<note>CI failed</note>', display: true },
    message('bashExecution', undefined, { command: 'make', output: 'no', exitCode: 2 }),
    { type: 'session_info', name: 'Cart' },
  ]);
  expect(title).toBe('Cart');
  expect(events).toMatchObject([
    { type: 'prompt', images: ['image1'] },
    { kind: 'slash', text: '/skill:tidy the cart' },
    { kind: 'automated', detail: 'CI failed' },
    { kind: 'shell', text: 'make', output: 'no\nExit code 2' },
  ]);
});

test('calls have their exit codes and answers', async () => {
  const session = await read([
    tool('bash', { command: 'make' }, 'broken\n\nCommand exited with code 2', { isError: true }),
    tool('question', { question: 'Which?', options: [{ label: 'Red' }] }, '', { details: { answer: 'Red' } }),
  ]);
  expect(callsOf(session)).toMatchObject([
    { outcome: 'failed', exitCode: 2, output: 'broken' },
    { questions: [{ text: 'Which?', answer: 'Red' }] },
  ]);
});

test('an edit has numbered hunks, and a whole file only after a whole read that nothing outdated', async () => {
  const diff = ' 1 a\n+2 new\n   ...\n-3 c\n+4 C';
  const edit = tool('edit', { path: 'f', edits: [] }, '', { details: { diff } });
  const whole = tool('read', { path: 'f' }, 'a\nb\nc\n');
  const session = await read([whole, edit]);
  expect(callsOf(session)[1].edits[0].hunks).toEqual([
    { oldStart: 1, newStart: 1, diff: ' a\n+new' },
    { oldStart: 3, newStart: 4, diff: '-c\n+C' },
  ]);
  expect(session.changes).toMatchObject([{ path: '/srv/app/f', basis: 'net', added: 2, removed: 1 }]);
  const part = tool('read', { path: 'f' }, 'a\nb\nc\n\n[4 more lines in file. Use offset=4 to continue.]');
  for (const before of [part, [...whole, ...tool('bash', { command: 'fmt' })]])
    expect((await read([before, edit])).changes[0].basis).toBe('edits');
});

test('a sub-agent’s steps are nested, and its tokens count', async () => {
  const messages = [user('Task: Look'), reply('Found')].map((entry) => entry.message);
  const session = await read([tool('subagent', { task: 'Look' }, '', { details: { results: [{ messages }] } })]);
  expect(outline(session.events)).toEqual([['Found']]);
  expect(session.usage.map(({ agent }) => agent)).toEqual([null, '1']);
});

test.each([
  reply('Half', { usage: {}, stopReason: 'aborted' }),
  { type: 'compaction', summary: 'So far', tokensBefore: 9 },
  { type: 'later_kind' },
  message('later-role', 'Text'),
])('a request without tokens, or an unknown entry, makes totals a lower bound', async (entry) => {
  expect(statsOf(await read([user('A'), reply('a'), entry])).lowerBound).toBe(true);
});

test('the client’s total is not given where it has no price for a request', async () => {
  const unpriced = reply('b', { usage: { ...USAGE, cost: { total: 0 } } });
  expect((await read([reply('a'), unpriced])).reportedCostUsd).toBeNull();
});

test('a damaged file and one of an unknown version are named, and cost only themselves', async () => {
  const home = scratch({
    '.pi/agent/sessions/p/a.jsonl': log([user('A')]),
    '.pi/agent/sessions/p/b.jsonl': ['{"type":"sess'],
    '.pi/agent/sessions/p/c.jsonl': log([{ type: 'turn' }], { version: 9 }),
  });
  const { listings, skipped } = await pi.find(contextAt(home));
  expect(listings).toHaveLength(1);
  expect(skipped).toMatchObject([
    { failed: true, reason: expect.stringContaining('Line 1 is not valid JSON') },
    { failed: true, reason: expect.stringContaining('version 9') },
  ]);
});

test('any value in any field gives a valid session or a message', async () => {
  const { listings } = await pi.find(contextAt(join(FIXTURES, 'pi/home')));
  await withAnyFields(jsonLinesIn(listings[0].path), (lines) =>
    openLines(lines).catch(({ message }) => expect(message).toMatch(/is not a session|No message could be read/)),
  );
});
