import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeScratch, tool, writeFiles } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { Library } from '../library.ts';
import { code, World } from '../links/testing.ts';
import { usageReport } from '../stats/stats.ts';

afterAll(removeScratch);

function started() {
  const world = new World();
  world.commit('Start');
  world.git(['remote', 'add', 'origin', 'https://example.org/acme/shop']);
  return world;
}

function cloneOf(world, name) {
  const folder = join(world.home, name);
  world.git(['clone', '-q', '.', folder]);
  return folder;
}

/** Brings a clone's commits home, and deletes it. */
function retire(world, clone, ...flags) {
  world.git(['pull', '-q', ...flags, clone]);
  rmSync(clone, { recursive: true });
}

const pushed = (url, command = 'git push') => tool('Bash', { command }, `To ${url}\n   1a2b3c4..5d6e7f8  main -> main`);
const titles = (listings) => listings.map(({ title }) => title).sort();
const found = async (world, project = '.') => titles(await (await Library.open(world.host)).select({ project }));
const grouping = async (world) =>
  (await (await Library.open(world.host)).projects()).all.map(({ sessions }) => titles(sessions)).sort();

test('worktrees, clones and copies are one project, named after the main checkout', async () => {
  const world = started();
  const [tree, copy] = [join(world.home, 'tree'), join(world.home, 'copy')];
  world.git(['worktree', 'add', tree]);
  cpSync(world.root, copy, { recursive: true });
  world.git(['remote', 'remove', 'origin'], { cwd: copy });
  for (const folder of [world.root, join(world.root, 'gone'), tree, copy, cloneOf(world, 'other')])
    world.session('Work', folder);
  expect(await found(world)).toHaveLength(5);
  expect(await found(world, './gone')).toHaveLength(1);
  expect((await usageReport(await Library.open(world.host), 'project')).groups).toMatchObject([
    { key: world.root, sessions: 5 },
  ]);
});

test('a push places a folder that is gone, with its other sessions, but not its namesake', async () => {
  const world = started();
  world.session('Pushed', 'C:\\Code\\Store').record(pushed('git@example.org:Acme/shop.git'));
  world.session('Beside', 'c:\\code\\store');
  world.session('Below', 'C:\\Code\\Store\\web');
  world.session('Namesake', '/gone/shop');
  world.session('Theirs', '/lost/shop').record(pushed('example.org:other/shop.git'));
  world.session('Visitor', '/gone/blog').record(pushed('example.org:acme/shop', 'cd ../shop && git push'));
  world.session('Pushed', 'C:\\Code\\Store', { gitBranch: 'main' });
  expect(await found(world)).toEqual(['Below', 'Beside', 'Pushed', 'Pushed']);
});

test('a commit that a session made or started from places it, also after a rebase', async () => {
  const world = started();
  const [first, second, third] = ['a', 'b', 'c'].map((name) => cloneOf(world, name));
  world.session('Made', first).append('a.js', code('a')).commit('Add a');
  world.session('Looked', second).run('log', '--oneline');
  const hash = world.session('Rebased', third).append('c.js', code('c')).commit('Add c');
  retire(world, first);
  retire(world, second, '--no-rebase');
  world.git(['pull', '-q', '--rebase', 'origin', 'main'], { cwd: third });
  retire(world, third);
  expect(() => world.git(['cat-file', '-e', hash])).toThrow();
  expect(await found(world)).toEqual(['Looked', 'Made', 'Rebased']);
});

test('a project from the same template stays apart, on disk or gone', async () => {
  const world = started();
  const [kept, gone] = [cloneOf(world, 'kept/shop'), cloneOf(world, 'gone/shop')];
  world.git(['remote', 'set-url', 'origin', 'example.org:other/kept'], { cwd: kept });
  world.session('Kept', kept);
  world.session('Pushed', gone).record(pushed('example.org:other/gone'));
  world.session('Looked', gone).run('log');
  rmSync(gone, { recursive: true });
  expect(await grouping(world)).toEqual([['Kept'], ['Looked', 'Pushed']]);
  expect(await found(world)).toEqual([]);
});

test('a parent folder belongs as a whole only while it holds no other repository', async () => {
  const world = started();
  const parent = join(world.home, 'work');
  const clone = cloneOf(world, 'work/inner');
  const session = world.session('Made', parent, { gitBranch: 'HEAD' }).append('inner/a.js', code('a'));
  world.git(['add', '-A'], { cwd: clone });
  session.run('-C', 'inner', 'commit', '-m', 'Add a');
  world.session('Beside', parent, { gitBranch: 'HEAD' });
  expect(await found(world)).toEqual(['Beside', 'Made']);
  world.git(['init', '-q', join(parent, 'blog')]);
  expect(await found(world)).toEqual(['Made']);

  world.git(['pull', '-q', clone]);
  rmSync(parent, { recursive: true });
  expect(await world.why('a.js:2')).toMatchObject([{ sessionId: session.id, files: ['a.js'] }]);
});

test('one session in the home folder does not take the others with it', async () => {
  const world = started();
  world.session('Pushed', '/Users/sam').record(pushed('example.org:acme/shop'));
  world.session('Diary', '/Users/sam');
  expect(await found(world)).toEqual(['Pushed']);
});

test('an assistant’s worktree that is gone joins its checkout, unless two have that name', async () => {
  const world = started();
  world.session('Codex', join(world.home, '.codex/worktrees/04cc/shop'));
  world.session('Cursor', join(world.home, '.cursor/worktrees/shop/qzx'));
  expect(await found(world)).toEqual(['Codex', 'Cursor']);
  mkdirSync(join(world.home, 'old/shop'), { recursive: true });
  world.session('Namesake', join(world.home, 'old/shop'));
  expect(await found(world)).toEqual([]);
});

test('Codex’s recorded remote or commit places a session', async () => {
  const world = started();
  const gits = {
    Remote: { repository_url: 'git@example.org:acme/shop.git' },
    Commit: { commit_hash: world.head() },
    Other: { repository_url: 'git@example.org:other/shop.git', commit_hash: world.head() },
  };
  for (const [number, [message, git]] of Object.entries(gits).entries()) {
    const id = `00000000-0000-7000-8000-00000000000${number}`;
    const timestamp = '2026-03-02T09:00:00.000Z';
    writeFiles(world.home, {
      [`.codex/sessions/2026/03/02/rollout-2026-03-02T09-00-00-${id}.jsonl`]: [
        { timestamp, type: 'session_meta', payload: { id, timestamp, cwd: `/gone/${number}/shop`, git } },
        { timestamp, type: 'event_msg', payload: { type: 'user_message', message } },
      ],
    });
  }
  expect(await found(world)).toEqual(['Commit', 'Remote']);
});
