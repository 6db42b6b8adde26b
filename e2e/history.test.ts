import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, describe, expect, test } from 'vitest';
import { assistant, removeScratch, scratch, tool, user } from '../packages/discovery/src/testing.ts';
import { hashOf } from '../packages/history/src/hash.ts';
import { sessionFiles } from '../packages/history/src/testing.ts';
import { COMMAND, cleanEnv, exported, recordedHome, vibeReplay } from './command.ts';
import { killedBeforePlacing } from './interrupt.ts';

afterAll(removeScratch);

const home = recordedHome();
const json = (args, at = home) => JSON.parse(vibeReplay([...args, '--json'], { home: at }).stdout);

test('a hit has an excerpt, its step, and commands that open and resume it', () => {
  const [hit] = json(['search', 'unknown', 'code', '422']);
  expect(hit).toMatchObject({
    sessionId: expect.stringMatching(/^d3e0/),
    excerpt: expect.stringContaining('should be a 422'),
    kind: 'prompt',
    asked: { step: hit.step, text: expect.stringContaining('should be a 422') },
    missing: [],
  });
  expect(exported([hit.sessionId], { home }).events[hit.step - 1].text).toContain('should be a 422');
  expect(hit.resume).toBe(`cd /home/dev/shop-api && claude --resume ${hit.sessionId}`);
  expect(vibeReplay(hit.open.split(' ').slice(1), { home }).stderr).toContain(`replay.html#step=${hit.step}`);
});

test('no match is an empty list, whatever the query looks like; an unknown time or topic is wrong usage', () => {
  for (const query of ['zzyzx', '--zzyzx', '"(*', '🙂'])
    expect(vibeReplay(['search', query, '--json'], { home })).toMatchObject({ status: 0, stdout: '[]\n' });
  for (const args of [
    ['search', ' '],
    ['search', 'a', '--since', 'soon'],
    ['list', '--topic', 'soup'],
    ['stats', '--by', 'mood'],
  ])
    expect(vibeReplay(args, { home }).status).toBe(2);
});

test('a mistyped flag is searched for, with a notice unless -- came first', () => {
  expect(vibeReplay(['search', 'zzyzx', '--snice', '7d'], { home }).stderr).toContain('"--snice" is not a flag');
  expect(vibeReplay(['search', '--', '--snice'], { home }).stderr).not.toContain('not a flag');
});

test('list filters by file and shows why a session scored as it did', () => {
  expect(json(['list', '--file', 'discounts.js', '--topic', 'testing']).map(({ id }) => id.slice(0, 4))).toEqual([
    'd3e0',
  ]);
  expect(vibeReplay(['list', '--quality'], { home }).stdout).toContain('made 1 commit +20');
});

test('stats counts each request once, as the sessions’ own exports do', () => {
  const requests = new Map(
    json(['list'])
      .flatMap(({ id }) => exported([id], { home }).usage)
      .map((request) => [request.id, request]),
  );
  const sum = (name) => [...requests.values()].reduce((total, request) => total + request[name], 0);
  expect(json(['stats']).totals).toMatchObject({
    tokens: { input: sum('input'), output: sum('output'), cacheRead: sum('cacheRead'), cacheWrite: sum('cacheWrite') },
    costUsd: expect.closeTo(sum('costUsd'), 5),
  });
});

test('a migrated copy is neither counted nor found twice', () => {
  const row = (role, text) => ({ role, message: { content: [{ type: 'text', text }] } });
  const at = scratch({
    '.cursor/projects/srv-app/agent-transcripts/a/a.jsonl': [row('user', 'Feed the otter'), row('assistant', 'Fed')],
  });
  const counted = () => [json(['stats'], at).totals, json(['search', 'otter'], at).map(({ sessionId }) => sessionId)];
  const before = counted();
  vibeReplay(['migrate', '-y'], { home: at });
  expect(json(['list'], at).length).toBe(2);
  expect(counted()).toEqual(before);
});

test('a lower bound is marked in the table, and a name stays text in a spreadsheet', () => {
  const paid = {
    message: { id: 'a', model: 'claude-opus-4-5', usage: { input_tokens: 1e6 } },
    gitBranch: '\x1b[2J=cmd("x"),y',
  };
  const at = scratch(sessionFiles([[user('A'), assistant('B', paid)], [user('C')]]));
  expect(vibeReplay(['stats'], { home: at }).stdout).toMatch(
    /Total .* ≥ 1M .* ≥ \$5\.00\n[\s\S]*Not recorded: the usage of 1 session/,
  );
  expect(vibeReplay(['stats', '--by', 'branch', '--csv'], { home: at }).stdout.split('\n')[1]).toMatch(
    /^"'=cmd\(""x""\),y",1,1,5,false/,
  );
});

test('a tool that no request is credited to has no cost, rather than an unknown one', () => {
  const message = { id: 'a', model: 'claude-opus-4-5', usage: { input_tokens: 1e6 } };
  const calls = ['Read', 'Glob'].map((name) => ({ type: 'tool_use', id: name, name, input: {} }));
  const at = scratch(sessionFiles([[user('A'), assistant(calls, { message })]]));
  expect(vibeReplay(['stats', '--by', 'tool'], { home: at }).stdout).toMatch(/Glob .* – +█+\nRead .* \$5\.00/);
});

describe('with enough to read for worker threads', () => {
  const SESSIONS = 14;
  const output = (n) =>
    Array.from(
      { length: 30_000 },
      (_, line) => `session ${n}, line ${line}: all is well so far, and there is nothing to report here at all`,
    ).join('\n');
  const bigHome = () =>
    scratch(
      sessionFiles(
        Array.from({ length: SESSIONS }, (_, n) => [
          user(`otter ${n}`),
          tool('Bash', { command: 'cat log' }, output(n).repeat(2)),
        ]),
      ),
    );
  const ARGS = [COMMAND, 'search', 'otter', '--json'];

  test('two searches at once both find everything', async () => {
    const env = cleanEnv(bigHome());
    const runs = await Promise.all([0, 1].map(() => promisify(execFile)(process.execPath, ARGS, { env })));
    expect(runs.map(({ stdout }) => JSON.parse(stdout).length)).toEqual([SESSIONS, SESSIONS]);
  });

  test('a first index that is killed keeps what it had finished', async () => {
    const at = bigHome();
    const list = join(at, '.cache/vibe-replay/index/list');
    const indexed = () =>
      existsSync(list) ? Object.entries(JSON.parse(readFileSync(list, 'utf8').split('\n')[1]).sessions) : [];
    const env = { ...cleanEnv(at), ...killedBeforePlacing('list', 1) };
    const run = spawn(process.execPath, ARGS, { env, stdio: 'ignore' });
    expect(await once(run, 'exit')).toEqual([null, 'SIGKILL']);
    expect(indexed().length).toBeGreaterThan(0);
    expect(indexed().length).toBeLessThan(SESSIONS);
    // Reading a session writes its facts. Its segment can be written again, to drop a session that was cut short.
    const finished = indexed().map(([key]) =>
      join(at, '.cache/vibe-replay/facts', `${hashOf(key).toString(36)}.ledger`),
    );
    const readAt = () => finished.map((path) => statSync(path).mtimeMs);
    const before = readAt();
    expect(json(['search', 'otter'], at).length).toBe(SESSIONS);
    expect(readAt()).toEqual(before);
  });
});
