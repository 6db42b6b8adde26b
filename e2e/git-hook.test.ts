import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { removeScratch, scratch, writeFiles } from '../packages/discovery/src/testing.ts';
import { cleanEnv, filesIn, vibeReplay } from './command.ts';
import { installedCopy } from './installed.ts';

const copy = installedCopy();
afterEach(copy.idle);
afterAll(removeScratch);

const HOOK = '.git/hooks/post-commit';

function repository(scripts = {}) {
  const home = scratch({ '.gitconfig': '[user]\nname = Dev\nemail = dev@example.com\n' });
  const cwd = scratch({ 'src/a.txt': 'a' });
  const git = (...args) => {
    const result = spawnSync('git', args, {
      cwd,
      env: { ...cleanEnv(home), GIT_CONFIG_NOSYSTEM: '1' },
      encoding: 'utf8',
    });
    expect(result.status, result.stderr).toBe(0);
    return result;
  };
  git('init');
  writeFiles(cwd, scripts);
  for (const name of Object.keys(scripts)) chmodSync(join(cwd, name), 0o750);
  git('add', '.');
  git('-c', 'core.hooksPath=none', 'commit', '-m', 'First');
  const hooks = (verb, folder = cwd) => copy.run(['hooks', verb, '--client', 'git'], { home, cwd: folder });
  /** Commits in silence, and waits for the refresh that this starts. */
  async function commit(folder = cwd, ...args) {
    const since = new Date().toISOString();
    expect(git('-C', folder, 'commit', '-q', '--allow-empty', '-m', 'Next', ...args)).toMatchObject({
      stdout: '',
      stderr: '',
    });
    expect((await copy.refreshed({ home }, since)).errors).toEqual([]);
  }
  return { home, cwd, git, hooks, commit };
}

test('a commit, an amend and a commit in a worktree each start a refresh', async () => {
  const { cwd, git, hooks, commit } = repository();
  const worktree = join(scratch(), 'linked');
  git('worktree', 'add', worktree);
  expect(hooks('install', join(worktree, 'src')).stdout).toContain(join(cwd, HOOK));
  expect(hooks('install').stdout).toMatch(/already installed/);
  await commit();
  await commit(cwd, '--amend');
  await commit(worktree);
  hooks('uninstall');
  expect(existsSync(join(cwd, HOOK))).toBe(false);
});

test.each(['#!/bin/sh -e\n# caf\xe9\ntouch ran\nexit 0\n', '#!/usr/bin/env bash\nexec touch ran', 'touch ran\n'])(
  'the hook %j still runs, and is restored with its mode',
  async (script) => {
    const { cwd, hooks, commit } = repository({ [HOOK]: Buffer.from(script, 'latin1') });
    hooks('install');
    await commit();
    expect(existsSync(join(cwd, 'ran'))).toBe(true);
    hooks('uninstall');
    expect(readFileSync(join(cwd, HOOK), 'latin1')).toBe(script);
    expect(statSync(join(cwd, HOOK)).mode & 0o777).toBe(0o750);
  },
);

test("a repository's own core.hooksPath is followed, and uninstalling finds the hook from before it", async () => {
  const { cwd, git, hooks, commit } = repository();
  hooks('install');
  git('config', 'core.hooksPath', 'my hooks');
  expect(hooks('install', join(cwd, 'src')).stdout).toContain(join(cwd, 'my hooks/post-commit'));
  await commit();
  hooks('uninstall');
  expect([HOOK, 'my hooks/post-commit'].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
});

test('Husky gets a line to add, which works', async () => {
  const { cwd, git, hooks, commit } = repository({ '.husky/_/post-commit': '#!/bin/sh\nsh -e .husky/post-commit\n' });
  git('config', 'core.hooksPath', '.husky/_');
  const { status, stdout } = hooks('install');
  expect({ status, changed: git('status', '--short').stdout }).toEqual({ status: 0, changed: '' });
  const [advice, line] = stdout.split('\n');
  expect(advice).toContain(join(cwd, '.husky/post-commit'));
  writeFiles(cwd, { '.husky/post-commit': `${line}\n` });
  await commit();
  expect(hooks('status').stdout).toMatch(/Git +installed/);
  expect(hooks('uninstall').stdout).toMatch(/Remove vibe-replay's line/);
});

test.each([
  ['a tracked folder', { 'tools/pre-commit': '' }, ['core.hooksPath', 'tools'], /Git tracks/],
  ['a global folder', {}, ['--global', 'core.hooksPath', '~/hooks'], /every repository/],
  ['a hook in another language', { [HOOK]: '#!/usr/bin/env python3\n' }, ['a.b', 'c'], /not a shell script/],
])('%s is not edited', (_, scripts, config, reason) => {
  const { home, cwd, git, hooks } = repository(scripts);
  git('config', ...config);
  const before = [filesIn(home), filesIn(cwd)];
  const { stdout } = hooks('install');
  expect(stdout).toMatch(reason);
  expect(stdout).toContain('hooks run');
  expect([filesIn(home), filesIn(cwd)]).toEqual(before);
});

test('a hook that is turned off, or has half of our block, is refused', () => {
  const { cwd, hooks } = repository({ [HOOK]: '#!/bin/sh\n' });
  chmodSync(join(cwd, HOOK), 0o644);
  expect(hooks('install')).toMatchObject({ status: 1, stderr: expect.stringMatching(/not executable/) });
  writeFiles(cwd, { [HOOK]: '#!/bin/sh\n# >>> vibe-replay\nmine\n' });
  expect(hooks('uninstall')).toMatchObject({ status: 1, stderr: expect.stringMatching(/half of our marked block/) });
});

test('outside a repository, or without git, the error names the cause', () => {
  expect(vibeReplay(['hooks', 'install', '--client', 'git']).stderr).toMatch(/not in a git repository/);
  expect(vibeReplay(['hooks', 'install', '--repo', 'nowhere']).stderr).toMatch(/nowhere is not a folder/);
  expect(vibeReplay(['hooks', 'install', '--client', 'git'], { env: { PATH: scratch() } }).stderr).toMatch(
    /Cannot run git/,
  );
});
