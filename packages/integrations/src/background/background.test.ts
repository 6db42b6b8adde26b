import { appendFileSync, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { archiveSessions } from '@vibe-replay/archive';
import { findSessions } from '@vibe-replay/catalogue';
import { NO_PROGRESS } from '@vibe-replay/discovery';
import {
  assistant,
  hostAt,
  removeScratch,
  SESSION_ID,
  scratch,
  transcript,
  user,
  writeFiles,
} from '@vibe-replay/discovery/testing';
import { withLock } from '@vibe-replay/platform';
import { afterAll, expect, test, vi } from 'vitest';
import { dueForArchive } from './due.ts';
import { readLastRun } from './last-run.ts';
import { hintOf, Queue } from './queue.ts';
import { serveQueue } from './refresh.ts';
import { trigger } from './trigger.ts';

afterAll(removeScratch);

const FILE = `.claude/projects/-srv-app/${SESSION_ID}.jsonl`;
const session = (reply) => ({ [FILE]: transcript([user('Hello'), assistant(reply)]) });
const input = (text) => Readable.from([Buffer.from(text)]);

/** A script that, in place of refreshing, writes down how it was started. */
function recorder() {
  const code = `require('fs').writeFileSync(__filename + '.json', JSON.stringify({ env: process.env, args: process.argv.slice(2), priority: require('os').getPriority() }))`;
  const script = join(scratch({ 'recorder.cjs': code }), 'recorder.cjs');
  return { node: process.execPath, script, read: () => JSON.parse(readFileSync(`${script}.json`, 'utf8')) };
}

test("every assistant's payload is understood", () => {
  const hint = (payload) => hintOf(JSON.stringify(payload));
  expect(hint({ hook_event_name: 'Stop', session_id: 'a', transcript_path: '/a' })).toEqual({
    transcript: '/a',
    ended: null,
  });
  expect(hint({ hook_event_name: 'sessionEnd', conversation_id: 'b', transcript_path: null }).ended).toBe('b');
  expect(hint({ tool_info: { transcript_path: '/c' } }).transcript).toBe('/c');
});

test("the refresh starts at low priority, without git's variables, and cannot fire a hook itself", async () => {
  const [home, launcher] = [scratch(), recorder()];
  const host = hostAt(home, { env: { GIT_DIR: '/a', GIT_INDEX_FILE: '/b', KEPT: '1' } });
  await trigger(input('\ufeff{"transcript_path":"/t"}'), launcher, host);
  const { env, args, priority } = await vi.waitFor(launcher.read, 60_000);
  expect({ args, priority }).toEqual({ args: ['hooks', 'refresh'], priority: 19 });
  expect(Object.keys(env).filter((name) => /GIT|KEPT/.test(name))).toEqual(['KEPT']);
  expect(new Queue(host).take()).toEqual([{ transcript: '/t', ended: null }]);
  await trigger(null, launcher, hostAt(home, { env }));
  expect(new Queue(host).isEmpty()).toBe(true);
});

test('while a refresh runs, hooks only leave one note, even if their input never ends', async () => {
  const host = hostAt(scratch());
  const queue = new Queue(host);
  // Starting this would throw.
  const launcher = { node: '', script: '' };
  await withLock(queue.lock, async () => {
    for (const each of [null, input('garbage'), new PassThrough()]) await trigger(each, launcher, host);
    await serveQueue(host);
  });
  expect(queue.take()).toHaveLength(1);
});

test('a hook that fires during a refresh is served by it', async () => {
  const host = hostAt(scratch(session('Hi')));
  const queue = new Queue(host);
  queue.add(hintOf(''));
  const serving = serveQueue(host);
  await vi.waitUntil(() => queue.isEmpty());
  queue.add(hintOf(''));
  await serving;
  expect(queue.isEmpty()).toBe(true);
  expect(readLastRun(host)).toMatchObject({ sessions: 1, archived: 0, errors: [] });
});

test('a transcript that is written after the hook is archived', async () => {
  const host = hostAt(scratch());
  new Queue(host).add({ transcript: join(host.home, FILE), ended: null });
  const serving = serveQueue(host);
  await vi.waitUntil(() => new Queue(host).isEmpty());
  writeFiles(host.home, session('Late'));
  await serving;
  expect(readLastRun(host)).toMatchObject({ sessions: 1, archived: 1, errors: [] });
});

test('a hook names an archive folder that has gone missing, and starts no other there', async () => {
  const host = hostAt(scratch({ ...session('Hi'), '.config/vibe-replay/config.json': '{"archive":"~/disk"}' }));
  await archiveSessions((await findSessions(host)).listings, host, NO_PROGRESS);
  rmSync(join(host.home, 'disk'), { recursive: true });
  new Queue(host).add({ transcript: null, ended: null });
  await serveQueue(host);
  expect(readLastRun(host).errors.join()).toContain('is missing');
  expect(existsSync(join(host.home, 'disk'))).toBe(false);
});

test.each([
  ['small', 10, 1],
  ['large', 6_000_000, 0],
])('a %s session that has grown is due by its size, its end and its last copy', async (_, size, dueAtOnce) => {
  const host = hostAt(scratch(session('x'.repeat(size))));
  const due = async (ended, now) => dueForArchive(await findSessions(host), ended, now).due;
  await archiveSessions(await due([], Date.now()), host, NO_PROGRESS);
  const copiedAt = statSync((await findSessions(host)).archive.listings[0].path).mtimeMs;
  expect(await due([SESSION_ID], copiedAt)).toEqual([]);
  appendFileSync(join(host.home, FILE), `${JSON.stringify(transcript([user('More')], {}, 'v')[0])}\n`);
  expect(await due([], copiedAt + 60_000)).toHaveLength(dueAtOnce);
  expect(await due([SESSION_ID], copiedAt + 60_000)).toHaveLength(1);
  expect(await due([], copiedAt + 31 * 60_000)).toHaveLength(1);
});

test('another machine’s sessions are never due, though this one’s shorter copy of them is', async () => {
  const [home, other] = [
    scratch(session('Hi')),
    scratch({
      [FILE]: transcript([user('Hello'), assistant('Hi'), user('More')]),
      '.claude/projects/p/b.jsonl': transcript([user('Theirs')], { sessionId: 'b' }),
    }),
  ];
  const { due } = dueForArchive(await findSessions(hostAt(home, { roots: [other] })), [], Date.now());
  expect(due.map(({ path }) => path)).toEqual([join(home, FILE)]);
});
