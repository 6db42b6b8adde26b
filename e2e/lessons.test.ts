import { execFileSync } from 'node:child_process';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch } from '../packages/discovery/src/testing.ts';
import { uuid } from '../packages/history/src/testing.ts';
import { serverAt } from '../packages/mcp/src/testing.ts';
import { cleanEnv, vibeReplay } from './command.ts';
import { homeWithLessons, PASSWORD, PROJECT } from './lessons.ts';

afterAll(removeScratch);

const home = homeWithLessons();
const run = (...args) => vibeReplay(args, { home });

test('lessons are a table or JSON, with paths but without the secrets of their sessions', () => {
  const { stdout } = run('lessons', '--json', '--project', PROJECT);
  expect(JSON.parse(stdout)).toMatchObject([
    { kind: 'failure', fix: `uv run pytest ${PROJECT}/tests`, sessions: 3, examples: [{ step: '3' }, {}, {}] },
    { kind: 'correction', text: 'Never mock the database.', fix: null, sessions: 2 },
  ]);
  const table = run('lessons', '--limit', '1').stdout;
  expect(table).toMatch(/Worked +uv run pytest.*\n.*3 sessions · 3 failed calls[\s\S]*vibe-replay \w+ --step 3/);
  expect(table).not.toContain('Never mock');
  expect(stdout + table).not.toContain(PASSWORD);
});

test('the lines for AGENTS.md quote, and are masked for other people', () => {
  expect(run('lessons', '--format', 'markdown').stdout.replace(/run\d/, 'run')).toBe(
    '- `pytest ~/kiln/tests` failed with `OSError: Permission denied: ~/kiln/run.sock for [masked:secret] <b>` (seen in 3 sessions). What then worked: `uv run pytest ~/kiln/tests`\n' +
      '- “Never mock the database.” (the user, in 2 sessions)\n',
  );
});

test('in a repository only its own sessions count, and having no lessons is said', () => {
  const cwd = scratch();
  execFileSync('git', ['init', '-q'], { cwd, env: cleanEnv(home) });
  expect(vibeReplay(['lessons', '--json'], { home, cwd })).toMatchObject({
    status: 0,
    stdout: '[]\n',
    stderr: expect.stringContaining('No lessons'),
  });
});

test('an assistant gets the same lessons', async () => {
  const { call } = await serverAt(home);
  const reply = await call('lessons', { projectPath: PROJECT, limit: 1 });
  expect(reply).toMatchObject({ lessons: [{ fix: `uv run pytest ${PROJECT}/tests` }], nextCursor: '1' });
  expect(reply.lessons[0].examples.map(({ conversationId }) => conversationId).sort()).toEqual([1, 2, 3].map(uuid));
  expect(JSON.stringify(reply)).not.toContain(PASSWORD);
  expect((await call('lessons', { projectPath: 'elsewhere' })).guidance).toContain('no lessons');
});

test('stats by session names the costliest first', () => {
  const { groups } = JSON.parse(run('stats', '--by', 'session', '--json').stdout);
  expect(groups.map(({ key, title, costUsd }) => [key, title, costUsd])).toEqual([
    [uuid(3), 'Task 3', 0.45],
    [uuid(2), 'Task 2', 0.3],
    [uuid(1), 'Task 1', 0.15],
  ]);
  const top = JSON.parse(run('stats', '--by', 'session', '--limit', '1', '--json').stdout);
  expect(top).toMatchObject({ totals: { sessions: 3 }, groups: [{ key: uuid(3) }] });
  const [heading, first] = run('stats', '--by', 'session', '--csv').stdout.split('\n');
  const row = Object.fromEntries(heading.split(',').map((name, index) => [name, first.split(',')[index]]));
  expect(row).toMatchObject({ session: uuid(3), title: 'Task 3', project: PROJECT, costUsd: '0.45' });
  expect(run('stats', '--by', 'session').stdout).toMatch(/^SESSION .*\n00000003 Task 3 .*\$0\.45/);
});
