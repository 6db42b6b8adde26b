import { readFileSync, truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import { overviewOf } from '@vibe-replay/model';
import { filesBelow, readText } from '@vibe-replay/platform';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { applyHunks } from '../kit/patch.ts';
import { FIXTURES, removeScratch, scratch, tool, transcript, user } from '../testing.ts';
import { asked, chatRows, proto, toolBubble, writeEditor, writeStore } from './cursor/testing.ts';
import { callsOf, open } from './testing.ts';

afterAll(removeScratch);

const openHolding = (name, content) => open(join(scratch({ [name]: content }), name));

test.each(['codex', 'copilot', 'cursor', 'gemini', 'windsurf'])(
  'a log of %s that is cut at any byte keeps all that its whole lines hold',
  async (source) => {
    const path = filesBelow(join(FIXTURES, source, 'home')).findLast((each) => each.endsWith('.jsonl'));
    const bytes = readFileSync(path);
    const eventsUpTo = (end) =>
      openHolding(basename(path), bytes.subarray(0, end)).then(
        ({ events }) => events.filter(({ kind }) => kind !== 'gap'),
        (error) => (/is not a session|is empty/.test(error.message) ? [] : Promise.reject(error)),
      );
    expect(await eventsUpTo(bytes.length)).not.toEqual([]);
    await fc.assert(
      fc.asyncProperty(fc.noBias(fc.nat(bytes.length - 2)), async (end) => {
        fc.pre(bytes[end] !== 0x0a);
        expect(await eventsUpTo(end)).toEqual(await eventsUpTo(bytes.lastIndexOf('\n', end) + 1));
      }),
      { seed: 1, numRuns: 25 },
    );
  },
);

test('an exit code too large to be exact is left out', async () => {
  const step = { 2: { 1: { 1: { 1: 'make' }, 2: { 2: { 3: 2 ** 62 } } } } };
  const path = await writeStore(scratch(), 'chat', '/srv', (put) => ({
    8: put(proto({ 1: { 1: put(proto({ 1: 'Build' })), 2: put(proto(step)) } })),
  }));
  expect(callsOf(await open(path))).toMatchObject([{ outcome: 'failed', exitCode: null }]);
});

test('an object with a key named toString, in place of an id or status, costs no call', async () => {
  const odd = { toString: 1 };
  const bubble = toolBubble('read_file', { offset: odd }, null, { status: odd }, { bubbleId: odd, startedAtMs: odd });
  const cursor = await open(await writeEditor(scratch(), chatRows('chat', [asked('Go'), bubble])));
  const claude = await openHolding('s.jsonl', transcript([user('Go'), tool('TaskUpdate', { taskId: odd })]));
  expect([callsOf(cursor).length, callsOf(claude).length]).toEqual([1, 1]);
});

test('such an object in a chat’s list of messages, or in a search result, costs no chat', async () => {
  const odd = { toString: 1 };
  const found = { directories: [{ absPath: odd, files: [{ relPath: 'a.js' }] }] };
  const bubbles = [asked('Go'), toolBubble('glob_file_search', {}, found)];
  const fullConversationHeadersOnly = ['b1', 'b2', odd].map((bubbleId) => ({ bubbleId }));
  const session = await open(await writeEditor(scratch(), chatRows('chat', bubbles, { fullConversationHeadersOnly })));
  expect(callsOf(session)).toMatchObject([{ output: '{"toString":1}/a.js' }]);
});

test('a text over the limit is refused by its size', () => {
  const path = join(scratch({ text: '' }), 'text');
  truncateSync(path, 510_000_000);
  expect(() => readText(path)).toThrow(/is 510 MB, over the limit of 500 MB/);
});

test('a hunk that nearly fits at every line of a long file is given up on', () => {
  const applied = (lines) =>
    applyHunks(`${'x\n'.repeat(2 * lines)}y`, [
      { oldStart: null, newStart: null, diff: `${' x\n'.repeat(lines)}-y\n+z` },
    ]);
  expect(applied(1000)).toMatch(/z$/);
  expect(applied(10_000)).toBeUndefined();
});

// Both once took minutes, as their time grew with the square of their length.
test.each([
  ['an output that opens with many spaces', 'pytest', `${' '.repeat(500_000)}x`, { checks: [{ verdict: 'passed' }] }],
  [
    'a push of many branches',
    `git push origin ${'b '.repeat(100_000)}+main`,
    '',
    { attention: [{ kind: 'force-push' }] },
  ],
])('%s has its overview', async (_, command, output, expected) => {
  const session = await openHolding('s.jsonl', transcript([user('Go'), tool('Bash', { command }, output)]));
  expect(overviewOf(session)).toMatchObject(expected);
});
