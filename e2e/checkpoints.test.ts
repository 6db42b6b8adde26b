import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { assistant, removeScratch, scratch, transcript, user, writeFiles } from '../packages/discovery/src/testing.ts';
import { uuid } from '../packages/history/src/testing.ts';
import { cleanEnv, vibeReplay } from './command.ts';

afterAll(removeScratch);

const BRANCH = 'entire/checkpoints/v1';
const ULID = '01KYWA96FNQ4J7QEZ0G6VY6C2Z';

const paid = (id) =>
  assistant('Done', {
    message: { id: `msg_${id}_0123456789abcdef`, model: 'claude-opus-4-5', usage: { input_tokens: 1e6 } },
  });
const chat = (number, ...words) =>
  transcript(
    words.flatMap((word) => [user(`About ${word}`), paid(word)]),
    { sessionId: uuid(number) },
    `s${number}-`,
  );
const session = (folder, number, ...words) => ({
  [`${folder}/metadata.json`]: JSON.stringify({ session_id: uuid(number) }),
  [`${folder}/full.jsonl`]: chat(number, ...words),
});

const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Sam', '-c', 'user.email=sam@example.com', ...args], {
    cwd,
    env: cleanEnv(scratch()),
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();

/** A repository with one empty commit, and a commit of these files at each ref. */
function repository(refs, message = 'Work') {
  const cwd = scratch();
  git(cwd, 'init', '-q', '-b', 'main');
  git(cwd, 'commit', '--allow-empty', '-m', message);
  for (const [ref, files] of Object.entries(refs)) checkpoint(cwd, ref, files);
  return cwd;
}

function checkpoint(cwd, ref, files) {
  git(cwd, '--work-tree', scratch(files), 'add', '-A');
  git(cwd, 'update-ref', ref, git(cwd, 'commit-tree', '-m', 'Checkpoint', git(cwd, 'write-tree')));
  git(cwd, 'read-tree', '--empty');
}

function at(cwd, home = scratch()) {
  const run = (...args) => vibeReplay(args, { home, cwd });
  return { home, run, json: (...args) => JSON.parse(run(...args, '--json').stdout) };
}

test('both layouts are listed, counted, searched and linked, by the longest copy of each session', () => {
  const [first, second] = [chat(2, 'kelp', 'clams').slice(0, 2), chat(2, 'kelp', 'clams').slice(2)];
  const cwd = repository(
    {
      [`refs/remotes/origin/${BRANCH}`]: {
        ...session('ab/0123456789/0', 1, 'otters', 'beavers'),
        ...session('cd/0123456789/0', 1, 'otters'),
      },
      [`refs/entire/checkpoints/2Z/${ULID}`]: {
        ...session('0', 2),
        '0/full.jsonl': first.map((record) => JSON.stringify(record)).join('\n'),
        '0/full.jsonl.001': second,
      },
    },
    `Work\n\nEntire-Checkpoint: ab0123456789\nEntire-Checkpoint: ${ULID}`,
  );
  git(cwd, 'pack-refs', '--all');
  const { json, run } = at(cwd);
  const listed = json('list');
  expect(listed.map(({ host }) => host)).toEqual(['Entire', 'Entire']);
  expect(statSync(listed[0].path).mode & 0o077).toBe(0);
  expect(json('stats').totals).toMatchObject({ sessions: 2, costUsd: 20, lowerBound: false });
  expect(json('search', 'clams')).toHaveLength(1);
  for (const id of [uuid(1), uuid(2)]) expect(run('why', 'HEAD', '--json').stdout).toContain(id);
  expect(json('archive').sessions).toEqual([]);
  expect(run('export', '--format', 'otlp').stdout).toBe('');
});

test('the user’s own copy wins until a checkpoint is fuller, and the cache goes with the repository', () => {
  const ref = `refs/heads/${BRANCH}`;
  const cwd = repository({ [ref]: session('ab/0123456789/0', 1, 'REDACTED') });
  const { json, home } = at(cwd, scratch({ [`.claude/projects/p/${uuid(1)}.jsonl`]: chat(1, 'otters') }));
  expect(json('list')).toMatchObject([{ host: null }]);
  checkpoint(cwd, ref, session('ab/0123456789/0', 1, 'REDACTED', 'beavers'));
  expect(json('list')).toMatchObject([{ host: 'Entire' }]);
  expect(json('archive').sessions).toMatchObject([{ title: 'About otters' }]);
  rmSync(cwd, { recursive: true });
  at(home, home).run('list');
  expect(readdirSync(join(home, '.cache/vibe-replay/checkpoints'))).toEqual([]);
});

test('a partial clone fetches nothing, lists what it has, and gives a lower bound', () => {
  const origin = repository({
    [`refs/heads/${BRANCH}`]: {
      ...session('ab/0123456789/0', 1, 'otters'),
      ...session('cd/0123456789/0', 2, 'x'.repeat(9000)),
    },
  });
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  const cwd = scratch();
  git(cwd, 'clone', '-q', '--filter=blob:limit=4k', `file://${origin}`, '.');
  const before = git(cwd, 'count-objects', '-v');
  const { json, run } = at(cwd);
  expect(json('stats').totals).toMatchObject({ sessions: 1, costUsd: 5, lowerBound: true, unread: 1 });
  expect(run('doctor').stdout).toContain('lacks the git objects of the latest checkpoint of 1 session');
  expect(git(cwd, 'count-objects', '-v')).toBe(before);
});

test('in a repository without checkpoints, list and stats start no git', () => {
  const cwd = repository({});
  const { home } = at(cwd, scratch({ [`.claude/projects/p/${uuid(1)}.jsonl`]: chat(1, 'otters') }));
  const trace = join(home, 'trace');
  for (const env of [{}, { GIT_TRACE: trace }])
    for (const command of ['list', 'stats']) expect(vibeReplay([command], { home, cwd, env }).status).toBe(0);
  expect(existsSync(trace)).toBe(false);
  writeFiles(cwd, { '.git/refs/entire/checkpoints/.keep': '' });
  vibeReplay(['list'], { home, cwd, env: { GIT_TRACE: trace } });
  expect(existsSync(trace)).toBe(true);
});
