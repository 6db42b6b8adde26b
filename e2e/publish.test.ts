import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { removeScratch, scratch, user, writeFiles } from '../packages/discovery/src/testing.ts';
import { sessionFiles, uuid } from '../packages/history/src/testing.ts';
import { COMMAND, cleanEnv, decodedReplay, recordedHome, vibeReplay } from './command.ts';

afterEach(removeScratch);

/** A bare repository, and a way to make working ones that push to it. */
function world() {
  const home = writeFiles(recordedHome(), { '.gitconfig': '[user]\nname = Ann\nemail = ann@example.org\n' });
  const env = { ...cleanEnv(home), GIT_CONFIG_NOSYSTEM: '1' };
  const gitIn =
    (cwd) =>
    (...args) =>
      execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const bare = scratch();
  const remote = gitIn(bare);
  remote('init', '--bare');
  function repository(files = { 'src/a.txt': 'a' }) {
    const cwd = scratch(files);
    const git = gitIn(cwd);
    git('init', '-b', 'main');
    git('remote', 'add', 'origin', bare);
    git('add', '.');
    git('commit', '-m', 'Start');
    const publish = (args, more = {}) => vibeReplay(['publish', ...args], { home, cwd, env, ...more });
    return { cwd, git, publish };
  }
  return {
    ...repository(),
    home,
    env,
    bare,
    remote,
    repository,
    seed: (files) => repository(files).git('push', 'origin', 'main:gh-pages'),
    paths: () => remote('ls-tree', '-r', '--name-only', 'gh-pages').split('\n'),
    /** All the text on the branch. */
    published() {
      const files = remote('ls-tree', '-r', '--name-only', 'gh-pages').split('\n');
      const folder = scratch(Object.fromEntries(files.map((file) => [file, remote('show', `gh-pages:${file}`)])));
      return files.map((file) => decodedReplay(join(folder, file))).join('\n');
    },
    index: () => remote('show', 'gh-pages:replays/index.html'),
  };
}

const hook = (path, script) => writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
const links = (index) => [...index.matchAll(/<a href="([^"]*)"/g)].map(([, file]) => `replays/${file}`);

test('a new branch gets only the site, and a dirty repository is left as it was', () => {
  const { cwd, git, publish, remote, paths, index, env } = world();
  writeFiles(cwd, { 'src/a.txt': 'changed', 'staged.txt': 's', 'untracked.txt': 'u' });
  git('add', 'staged.txt');
  git('branch', 'gh-pages');
  git('tag', '-a', 'private', '-m', 'Private');
  git('config', 'push.followTags', 'true');
  const state = () => [
    git('status', '--porcelain=v2', '--branch'),
    git('diff'),
    git('for-each-ref', 'refs/heads'),
    readFileSync(join(cwd, '.git/index')),
    readdirSync(join(cwd, '.git')),
  ];
  const before = state();
  const TMPDIR = scratch();
  for (const id of ['d3e0', 'f1c7'])
    expect(publish([id, '--yes'], { cwd: join(cwd, 'src'), env: { ...env, TMPDIR } }).status).toBe(0);
  expect(state()).toEqual(before);
  expect(readdirSync(TMPDIR)).toEqual([]);
  expect(links(index())).toHaveLength(2);
  expect(paths()).toEqual(['.nojekyll', ...links(index()).sort(), 'replays/index.html']);
  expect(remote('for-each-ref', '--format=%(refname)')).toBe('refs/heads/gh-pages');
  expect(remote('rev-list', '--count', 'gh-pages')).toBe('2');
});

test('an existing branch keeps its files, and publishing the same again adds no commit', () => {
  const { publish, remote, seed, paths, index } = world();
  seed({ 'index.html': 'mine', 'replays/notes.txt': 'mine' });
  publish(['d3e0', '-y']);
  expect(paths()).toEqual(['index.html', ...links(index()), 'replays/index.html', 'replays/notes.txt']);
  expect(publish(['d3e0', '-y']).stderr).toContain('already up to date');
  expect(remote('rev-list', '--count', 'gh-pages')).toBe('2');
});

test.each([
  [['--dry-run', '--yes'], 0],
  [[], 2],
])('with %j the destination is shown and nothing is pushed', (flags, status) => {
  const { publish, remote, bare } = world();
  const result = publish(['d3e0', ...flags]);
  expect(result.status).toBe(status);
  expect(result.stderr).toContain(`To ${bare} (origin), new branch gh-pages`);
  expect(remote('for-each-ref')).toBe('');
});

test.each(['a new', 'an existing'])("losing a race for %s branch keeps the winner's replay", (kind) => {
  const { cwd, publish, repository, seed, paths, index } = world();
  if (kind === 'an existing') seed({ 'a.txt': 'a' });
  const rival = `cd "${repository().cwd}" && "${process.execPath}" "${COMMAND}" publish f1c7 --yes`;
  hook(join(cwd, '.git/hooks/pre-push'), `rm "$0"; ${rival}`);
  const { status, stderr } = publish(['d3e0', '--yes']);
  expect(stderr).toContain('Someone else pushed');
  expect(status).toBe(0);
  expect(links(index())).toHaveLength(2);
  expect(paths()).toEqual(expect.arrayContaining(links(index())));
});

test('a branch that never stops moving is given up on', () => {
  const { cwd, publish, repository, paths } = world();
  const rival = `cd "${repository().cwd}" && git commit --allow-empty -m More && git push origin main:gh-pages`;
  hook(join(cwd, '.git/hooks/pre-push'), rival);
  expect(publish(['d3e0', '-y'])).toMatchObject({ status: 1, stderr: expect.stringContaining('each of 5 pushes') });
  expect(paths()).toEqual(['src/a.txt']);
});

test("a rejected push is tried once, and gives the remote's reason without credentials", () => {
  const { publish, bare } = world();
  hook(join(bare, 'hooks/pre-receive'), 'echo x >> tries; echo "Protected: https://a:hunter2@example.org/"; exit 1');
  const { status, stderr } = publish(['d3e0', '-y']);
  expect(status).toBe(1);
  expect(stderr).toContain('Protected: https://example.org/');
  expect(readFileSync(join(bare, 'tries'), 'utf8')).toBe('x\n');
});

test('a remote that pushes elsewhere is built on where it pushes, and its password is not shown', () => {
  const { git, publish, seed, bare, paths } = world();
  seed({ 'a.txt': 'a' });
  git('remote', 'set-url', 'origin', join(bare, 'missing'));
  git('remote', 'set-url', '--push', 'origin', `file://ann:hunter2@localhost${bare}`);
  const { status, stdout, stderr } = publish(['d3e0', '-y']);
  expect(status).toBe(0);
  expect(stdout + stderr).not.toContain('hunter2');
  expect(paths()).toContain('a.txt');
});

test('encrypting a published session replaces it, and warns of the history', () => {
  const { publish, remote, env, paths, index } = world();
  publish(['d3e0', '-y', '-t', 'Takeover plan']);
  const before = paths();
  const { stderr } = publish(['d3e0', '-y', '-t', 'Takeover plan', '--encrypt'], {
    env: { ...env, VIBE_REPLAY_PASSPHRASE: 'long enough' },
  });
  expect(stderr).toContain('Git history keeps');
  expect(paths()).toEqual(before);
  expect(index() + remote('log', '--format=%B', 'gh-pages')).not.toMatch(/Takeover|shop-api|d3e0a7c1/);
});

test('a foreign index, a file where the folder would be, and a commented replay are not replaced', () => {
  const { publish, remote, seed } = world();
  const [replay] = /replays\/\w+\.html/.exec(publish(['d3e0', '--dry-run']).stderr);
  const commented =
    '<!doctype html><meta name="vibe-replay" content="1"><meta name="vibe-replay-comments" content="1">';
  seed({ 'index.html': 'mine', docs: 'a file', [replay]: commented });
  for (const [dir, message] of [
    ['.', 'is not an index of replays'],
    ['docs/replays', 'is not a folder'],
    ['replays', 'holds comments'],
  ])
    expect(publish(['d3e0', '-y', '--dir', dir])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
  expect(remote('rev-list', '--count', 'gh-pages')).toBe('1');
});

test('values that are options, or leave the branch, are refused', () => {
  const { cwd, publish, remote } = world();
  for (const [flag, message] of [
    ['--dir=../up', '--dir must be'],
    ['--dir=/top', '--dir must be'],
    ['--dir=a/.GIT', '--dir must be'],
    ['--dir=git~1', 'Git refuses that --dir'],
    ['--branch=--force', 'cannot be the name'],
    ['--branch=a:main', 'cannot be the name'],
    ['--remote=--upload-pack=touch ran', 'There is no remote'],
  ])
    expect(publish(['d3e0', '-y', flag]).stderr).toContain(message);
  expect(remote('for-each-ref')).toBe('');
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});

test('a missing repository, identity or remote is named', () => {
  const { git, publish, home, bare } = world();
  const errorOf = (more?) => publish(['d3e0', '-y'], more).stderr;
  expect(errorOf({ cwd: scratch() })).toContain('inside the git repository');
  git('remote', 'set-url', 'origin', join(bare, 'missing'));
  expect(errorOf()).toContain('Cannot reach');
  writeFiles(home, { '.gitconfig': '[user]\nuseConfigOnly = true\n' });
  expect(errorOf()).toContain('user.name and user.email');
  git('remote', 'remove', 'origin');
  expect(errorOf()).toContain('has no remote');
});

const ranIn = (cwd, number, text = `Work ${number}`) =>
  sessionFiles([[user(text, { cwd, timestamp: `2090-01-${10 + number}T00:00:00.000Z` })]], number);

test.each([
  ['a folder below it', ({ cwd }) => join(cwd, 'src')],
  ['a folder below it that is gone', ({ cwd }) => join(cwd, 'old')],
  ['a worktree', ({ git }, other) => git('worktree', 'add', other) && other],
  [
    'a worktree that is gone',
    ({ git }, other) => {
      git('worktree', 'add', other);
      rmSync(other, { recursive: true });
      return other;
    },
  ],
  [
    'another clone',
    ({ git, bare }, other) => {
      git('push', 'origin', 'main');
      git('clone', '-b', 'main', bare, other);
      return other;
    },
  ],
])("latest is this repository's newest session, also from %s", (_, folderIn) => {
  const here = world();
  const project = folderIn(here, join(scratch(), 'other'));
  writeFiles(here.home, { ...ranIn(here.cwd, 1), ...ranIn(project, 2), ...ranIn(scratch(), 3) });
  for (const args of [['latest'], []]) expect(here.publish([...args, '-y']).stderr).toContain(`from ${project}`);
  expect(here.index().match(/>Work \d/g)).toEqual(['>Work 2']);
});

test("another project's session must be named by id, even if it is nested or began as a copy", () => {
  const { cwd, git, home, publish, remote } = world();
  const nested = join(cwd, 'vendor');
  const copy = join(scratch(), 'copy');
  git('init', nested);
  git('clone', cwd, copy);
  git('-C', copy, 'remote', 'set-url', 'origin', scratch());
  writeFiles(home, { ...ranIn(nested, 1), ...ranIn(copy, 2), ...ranIn(join(cwd, '..'), 3) });
  for (const args of [['latest'], ['-s', 'latest'], ['--project', copy], []])
    expect(publish([...args, '-y'])).toMatchObject({ status: 1, stderr: expect.stringContaining('give its id') });
  expect(remote('for-each-ref')).toBe('');
  expect(publish([uuid(2), '-y'])).toMatchObject({ status: 0, stderr: expect.stringContaining(`from ${copy}`) });
});

test('--yes neither widens nor decrypts what is on the branch', () => {
  const { publish, remote, env } = world();
  const locked = { env: { ...env, VIBE_REPLAY_PASSPHRASE: 'long enough' } };
  publish(['d3e0', '-y', '--turns', '1']);
  publish(['f1c7', '-y', '--encrypt'], locked);
  expect(publish(['d3e0', '-y'])).toMatchObject({ status: 1, stderr: expect.stringContaining('--share-more') });
  expect(publish(['f1c7', '-y', '--share-more'], locked).stderr).toContain('--decrypt');
  expect(remote('rev-list', '--count', 'gh-pages')).toBe('2');
  expect(publish(['d3e0', '-y', '--share-more']).status).toBe(0);
  expect(publish(['f1c7', '-y', '--decrypt'], locked).status).toBe(0);
  expect(remote('rev-list', '--count', 'gh-pages')).toBe('4');
});

test('an encrypted input is published encrypted', () => {
  const { publish, published, home, env } = world();
  const locked = { home, env: { ...env, VIBE_REPLAY_PASSPHRASE: 'long enough' } };
  const input = join(scratch(), 'locked.html');
  vibeReplay(['export', 'd3e0', '-t', 'Takeover', '--encrypt', '-o', input], locked);
  expect(publish([input, '-y'], locked).status).toBe(0);
  expect(published()).not.toMatch(/Takeover|shop-api/);
});

test.each([[[1, 2]], [[2, 1]]])(
  'a secret of one session is masked in the other, published in the order %j',
  (order) => {
    const { cwd, home, publish, published } = world();
    writeFiles(home, { ...ranIn(cwd, 1, 'DB_PASSWORD=Zx7qLm2Pw9Rt'), ...ranIn(cwd, 2, 'Try Zx7qLm2Pw9Rt now') });
    for (const number of order) expect(publish([uuid(number), '-y']).status).toBe(0);
    expect(published()).toContain('Try [masked:secret] now');
    expect(published()).not.toContain('Zx7qLm2Pw9Rt');
  },
);

test('an excerpt that wins a race is not replaced by the whole session', () => {
  const { cwd, publish, repository, published } = world();
  const rival = `cd "${repository().cwd}" && "${process.execPath}" "${COMMAND}" publish d3e0 --turns 1 --yes`;
  hook(join(cwd, '.git/hooks/pre-push'), `rm "$0"; ${rival}`);
  expect(publish(['d3e0', '-y'])).toMatchObject({ status: 1, stderr: expect.stringContaining('Someone else changed') });
  expect(published()).toContain('Some steps were left out, and');
});

test('commit.gpgSign signs the commit, and nothing is published if that fails', () => {
  const { git, publish, remote, home, env } = world();
  const key = join(home, 'signing-key');
  git('config', 'commit.gpgSign', 'yes');
  git('config', 'gpg.format', 'ssh');
  git('config', 'user.signingKey', key);
  expect(publish(['d3e0', '--yes']).status).toBe(1);
  expect(remote('branch')).toBe('');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key], { env });
  expect(publish(['d3e0', '--yes']).status).toBe(0);
  writeFileSync(`${key}.allowed`, `ann@example.org ${readFileSync(`${key}.pub`, 'utf8')}`);
  expect(remote('-c', `gpg.ssh.allowedSignersFile=${key}.allowed`, 'log', '--format=%G?', 'gh-pages')).toBe('G');
});
