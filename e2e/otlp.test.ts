import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import {
  assistant,
  FIXTURES,
  removeScratch,
  scratch,
  tool,
  transcript,
  user,
} from '../packages/discovery/src/testing.ts';
import { spansIn } from '../packages/export/src/testing.ts';
import { edgeFile, recordedHome, vibeReplay } from './command.ts';

afterAll(removeScratch);

const traces = (args, options?) => {
  const result = vibeReplay(['export', '--format', 'otlp', ...args], options);
  return { ...result, spans: spansIn(result.stdout) };
};
const total = (spans, name) => spans.reduce((sum, { values }) => sum + (values[name] ?? 0), 0);
const idsOf = (spans) => spans.map(({ traceId, spanId }) => traceId + spanId);
const sessionsOf = (spans) => spans.map(({ values }) => values['gen_ai.conversation.id']);

const [ORIGINAL, FORK] = ['a', 'b'].map((letter) => `${letter.repeat(8)}-2222-4333-8444-555555555555`);
const fileOf = (id) => `.claude/projects/-srv-app/${id}.jsonl`;
const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const turn = (name, output, more = {}) => [
  user(name, more),
  assistant('Done', { message: { id: `msg_${name}`.padEnd(20, '0'), usage: { output_tokens: output } }, ...more }),
];

test("every assistant's sessions add up to what stats counts, and a second run writes the same", () => {
  const home = recordedHome();
  for (const name of readdirSync(FIXTURES))
    if (existsSync(join(FIXTURES, name, 'home'))) cpSync(join(FIXTURES, name, 'home'), home, { recursive: true });
  const { totals } = JSON.parse(vibeReplay(['stats', '--json'], { home }).stdout);
  const { status, spans, stdout } = traces([], { home });
  expect(status).toBe(0);
  const { input, output, cacheRead, cacheWrite } = totals.tokens;
  expect(total(spans, 'gen_ai.usage.input_tokens')).toBe(input + cacheRead + cacheWrite);
  expect(total(spans, 'gen_ai.usage.output_tokens')).toBe(output);
  expect(total(spans, 'vibe_replay.cost.usd')).toBeCloseTo(totals.costUsd, 5);
  const live = spans.filter(({ values }) => values['gen_ai.tool.name'] && !values['vibe_replay.abandoned']);
  expect(live).toHaveLength(totals.toolCalls);
  expect(new Set(idsOf(spans)).size).toBe(spans.length);
  expect(idsOf(spans)).toEqual(
    expect.arrayContaining(spans.map((span) => span.traceId + (span.parentSpanId ?? span.spanId))),
  );

  const cwd = scratch({ 'traces.jsonl': stdout.slice(0, stdout.indexOf('\n') + 1) });
  expect(traces(['-o', 'traces.jsonl'], { home, cwd })).toMatchObject({ status: 0, stdout: '' });
  expect(readFileSync(join(cwd, 'traces.jsonl'), 'utf8')).toBe(stdout);
  const thoughtless = traces(['--omit', 'thinking', '--content'], { home });
  expect(total(thoughtless.spans, 'gen_ai.usage.output_tokens')).toBe(output);
  const codex = traces(['--source', 'codex'], { home }).spans;
  expect([...new Set(codex.map(({ values }) => values['vibe_replay.source']))]).toEqual(['codex']);
});

test('what a fork repeats goes to its original, even one continued later, and has the same ids when exported alone', () => {
  const shared = turn('shared', 100);
  const home = scratch({
    [fileOf(ORIGINAL)]: jsonl(
      transcript([shared, turn('later', 20, { timestamp: '2026-02-01T00:00:00Z' })], { sessionId: ORIGINAL }),
    ),
    [fileOf(FORK)]: jsonl(transcript([shared, turn('forked', 3, { sessionId: FORK })], { sessionId: ORIGINAL })),
  });
  const { spans } = traces([], { home });
  expect(total(spans, 'gen_ai.usage.output_tokens')).toBe(123);
  expect(sessionsOf(spans)).toEqual([ORIGINAL, ORIGINAL, ORIGINAL, ORIGINAL, FORK, FORK]);
  expect(idsOf(traces([FORK], { home }).spans)).toEqual(idsOf(spans.toSpliced(2, 2)));
  expect(idsOf(traces([ORIGINAL, '--turns', '2'], { home }).spans)).toEqual(idsOf(spans.slice(2, 4)));
});

test('a migrated copy adds nothing to its original', () => {
  const home = scratch();
  cpSync(join(FIXTURES, 'codex', 'home'), home, { recursive: true });
  const before = traces([], { home }).spans;
  const install = vibeReplay(['export', sessionsOf(before)[0], '--install', '--cwd', '.'], { home });
  expect(install.status).toBe(0);
  expect(traces(['--source', 'claude-code'], { home }).spans).not.toEqual([]);
  expect(traces([], { home }).spans).toEqual(before);
});

test('text is left out, or with --content masked', () => {
  const key = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  const records = [
    user(`Deploy Bluebird with ${key}`),
    tool('Bash', { command: 'ls /home/annika/shop' }, `annika ${key}`),
  ];
  const home = scratch({
    [fileOf(ORIGINAL)]: jsonl(transcript(records, { cwd: '/home/annika/shop', gitBranch: 'hotfix' })),
  });
  const plain = traces([], { home });
  expect(plain.spans).toHaveLength(2);
  expect(plain.stdout).not.toMatch(/Deploy|ghp_|annika|shop|hotfix/);
  const { stdout } = traces(['--content', '--redact', 'Bluebird'], { home });
  for (const kept of ['Deploy', 'ls ~/shop', 'hotfix']) expect(stdout).toContain(kept);
  expect(stdout).not.toMatch(/Bluebird|ghp_|annika/);
});

test('a session that fails costs only itself, and an earlier file outlives a run in which all fail', () => {
  const home = scratch({
    [fileOf(ORIGINAL)]: jsonl(transcript(turn('only', 1), {}, 'a')),
    [fileOf(FORK)]: jsonl(transcript([turn('first', 20), turn('second', 300)], {}, 'b')),
  });
  const some = traces(['--turns', '2'], { home });
  expect(some).toMatchObject({ status: 1, stderr: expect.stringContaining(`${ORIGINAL} was not exported`) });
  expect(total(some.spans, 'gen_ai.usage.output_tokens')).toBe(300);
  const cwd = scratch({ 'out.jsonl': 'earlier' });
  expect(traces(['--turns', '3', '-o', 'out.jsonl'], { home, cwd }).status).toBe(1);
  expect(readFileSync(join(cwd, 'out.jsonl'), 'utf8')).toBe('earlier');
});

test('a store that cannot be read sets the exit status, and the rest is written', () => {
  const home = recordedHome();
  cpSync(join(FIXTURES, 'opencode', 'home'), home, { recursive: true });
  writeFileSync(join(home, '.local/share/opencode/opencode.db'), 'SQLite format 3\0 torn');
  const { status, stderr, spans } = traces([], { home });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('opencode.db') });
  expect(spans).not.toEqual([]);
});

test('no session is no failure', () => {
  expect(traces([])).toMatchObject({ status: 0, stdout: '', stderr: expect.stringContaining('No session matches') });
});

test.each([
  [['--no-redact'], 'always masked'],
  [['--content', '--no-redact'], 'always masked'],
  [['--encrypt'], 'Only html and site'],
  [['--steps', '2'], 'Use --turns'],
  [['--with-files'], 'do not go with'],
  [['--content', '--format', 'json'], '--content goes with'],
])('%j is refused', (args, message) => {
  expect(traces([edgeFile('clean'), ...args])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
