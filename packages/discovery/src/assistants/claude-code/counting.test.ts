import { afterAll, expect, test } from 'vitest';
import {
  assistant,
  removeScratch,
  SESSION_ID,
  scratch,
  tool,
  toolResult,
  toolUse,
  transcript,
  user,
} from '../../testing.ts';
import { contextAt, fromParts, load, outline } from '../testing.ts';
import { claudeCode } from './index.ts';

afterAll(removeScratch);

const OTHER_ID = '22222222-2222-4333-8444-555555555555';

async function listingsOf(files) {
  const placed = Object.entries(files).map(([name, content]) => [`.claude/projects/-srv-app/${name}`, content]);
  return (await claudeCode.find(contextAt(scratch(Object.fromEntries(placed))))).listings;
}
const read = async (...records) => load((await listingsOf({ [`${SESSION_ID}.jsonl`]: transcript(records) }))[0]);
const used = (input_tokens, more = {}) => ({
  message: { id: 'relay', model: 'claude-opus-5', usage: { input_tokens, output_tokens: 1, ...more } },
});

test('requests that a gateway gave one id are told apart, and one request’s lines are not', async () => {
  const call = (id, input) => [toolUse(id, 'Bash', { command: 'ls' }, used(input)), toolResult(id, '')];
  const { usage, events } = await read(
    user('a'),
    call('c0', 10),
    call('c1', 10),
    call('c0', 20),
    user('b'),
    call('c0', 20),
  );
  expect(usage.map(({ input }) => input)).toEqual([10, 20, 20]);
  expect(events.filter(({ outcome }) => outcome === 'ok')).toHaveLength(4);
});

test('a compaction on the server is a request of its own', async () => {
  const iterations = [
    { type: 'compaction', input_tokens: 180 },
    { type: 'message', input_tokens: 100 },
  ];
  const { usage } = await read(user('a'), assistant('b', used(100, { iterations })));
  expect(usage).toMatchObject([{ input: 100 }, { input: 180, model: 'claude-opus-5' }]);
});

test('a workflow whose agents are missing makes the totals a lower bound', async () => {
  expect((await read(user('a'), tool('Workflow', {}))).usageIsPartial).toBe(true);
});

test('a rewind with no prompt after it abandons what followed', async () => {
  const leaf = { type: 'last-prompt', leafUuid: 'u1' };
  const { events } = await read(
    user('a'),
    assistant('b'),
    user('c'),
    assistant('d'),
    { ...leaf, explicit: true },
    leaf,
  );
  expect(outline(events)).toEqual(['a', 'b', ['c', 'd']]);
});

test('a session that was moved belongs to its new folder', async () => {
  const [listing] = await listingsOf({
    's.jsonl': transcript([user('a'), { type: 'relocated', relocatedCwd: '/srv/b' }]),
  });
  expect([listing.project, (await load(listing)).project]).toEqual(['/srv/b', '/srv/b']);
});

test('a session that goes on in the background names the one that it continues', async () => {
  const listings = await listingsOf({
    [`${SESSION_ID}.jsonl`]: transcript([user('a'), { type: 'continued-in', continuedInSessionId: OTHER_ID }]),
    [`${OTHER_ID}.jsonl`]: transcript([user('a'), user('b')], { sessionId: OTHER_ID, sessionKind: 'bg' }),
  });
  expect(await Promise.all(listings.map(async (each) => (await load(each)).forkOf))).toEqual([null, SESSION_ID]);
});

test.each([`${SESSION_ID}/subagents/agent-a1.jsonl`, 'agent-a1.jsonl'])(
  '%s is a session only while its parent is missing',
  async (name) => {
    const agent = (...records) => transcript(records, { isSidechain: true }, 'a');
    const files = {
      [name]: agent(user('Find the leak'), assistant('Found'), user('And fix it')),
      'agent-a2.jsonl': agent(user('Warmup')),
    };
    const listings = await listingsOf(files);
    expect(listings).toMatchObject([{ id: 'a1', title: 'Find the leak' }]);
    expect(claudeCode.resume(listings[0])).toBeNull();
    expect(await fromParts(claudeCode, listings[0])).toMatchObject({
      id: 'a1',
      events: [{ type: 'prompt', delegated: true }, { type: 'reply' }, { kind: 'automated', detail: 'And fix it' }],
    });
    const withParent = await listingsOf({ ...files, [`${SESSION_ID}.jsonl`]: transcript([user('a')]) });
    expect(withParent.map(({ id }) => id)).toEqual([SESSION_ID]);
  },
);
