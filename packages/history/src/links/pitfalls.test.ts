import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeScratch, tool, writeFiles } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { code, World } from './testing.ts';

afterAll(removeScratch);

const brief = (links) => links.map(({ sessionId, reason }) => `${Number.parseInt(sessionId, 10)}: ${reason}`);

test('the oldest commit of a shallow clone is not credited with all the work before it', async () => {
  const world = new World();
  world.session('Write').append('a.js', code('a')).commit('Add a');
  world.append('b.js', code('b'));
  writeFiles(world.root, { '.git/shallow': `${world.commit('By hand')}\n` });
  expect(await world.why('HEAD')).toEqual([]);
  for (const target of ['a.js', 'a.js:2'])
    expect(brief(await world.why(target))).toEqual([expect.stringMatching(/^1: wrote .*clone is shallow/)]);
});

test.each(['coffee-shop', 'shop/old', 'elsewhere/shop/docs'])('the vanished folder %s is no checkout', async (name) => {
  const world = new World();
  world.commit('Start');
  world.session('Describe it', join(world.home, name)).append('README.md', 'Words about something else\n');
  rmSync(join(world.home, name), { recursive: true });
  world.append('README.md', 'What a person wrote\n');
  expect(await world.why(world.commit('Mine'))).toEqual([]);
});

test('in a clone that is gone, a file of a subfolder is not its namesake at the top', async () => {
  const world = new World();
  world.commit('Start');
  const clone = join(world.home, 'copy');
  world.git(['clone', '-q', '.', clone]);
  const hash = world.session('Describe it', clone).append('docs/README.md', code('docs')).commit('Docs');
  world.git(['pull', '-q', clone]);
  rmSync(clone, { recursive: true });
  world.append('README.md', 'What a person wrote\n');
  expect(await world.why(world.commit('Mine'))).toEqual([]);
  expect(brief(await world.why(hash))).toEqual(['1: made this commit; wrote 9 of 9 added lines']);
});

test.each(['shop-worktrees/vat', 'shop.worktrees/vat', '.cursor/worktrees/shop/abc', 'workspaces/shop/oslo'])(
  'the vanished worktree %s is a checkout',
  async (name) => {
    const world = new World();
    world.session('Write', join(world.home, name)).append('a.js', code('a'));
    rmSync(join(world.home, name), { recursive: true });
    world.append('a.js', code('a'));
    expect(brief(await world.why(world.commit('Add')))).toEqual(['1: wrote 9 of 9 added lines']);
  },
);

test('a person who splits a committed file is not its first author', async () => {
  const world = new World();
  const names = ['cart', 'tax', 'stock', 'mail'];
  world
    .session('Write')
    .append('all.js', names.map((name) => code(name)).join(''))
    .commit('Add all');
  rmSync(join(world.root, 'all.js'));
  for (const name of names) world.append(`${name}.js`, code(name));
  expect(await world.why(world.commit('Split'))).toEqual([]);
});

test('a session that amends another’s commit made it too', async () => {
  const world = new World();
  world.session('Write').append('a.js', code('a')).commit('Add a');
  const date = `--date=${world.git(['log', '-1', '--format=%aI']).trim()}`;
  world.session('Reword it').commit('Add the first function', '--amend', date);
  expect(brief(await world.why('HEAD'))).toEqual([
    expect.stringMatching(/^1: made this commit, as/),
    expect.stringMatching(/^2: made this commit;/),
  ]);
});

test('a session’s edits before its own commit count, though git’s clock is behind', async () => {
  const world = new World();
  const session = world.session('Write').append('a.js', code('a'));
  world.wait(-3);
  world.git(['add', '-A']);
  const output = world.git(['commit', '-m', 'Add a']);
  world.wait(3);
  session.record(tool('Bash', { command: 'git commit -am "Add a"' }, output));
  expect(brief(await world.why('HEAD'))).toEqual(['1: made this commit; wrote 9 of 9 added lines']);
});

test('each quiet commit of one command is found, also with its message in a here-document', async () => {
  const world = new World();
  const session = world.session('Commit these');
  const subjects = ['Add the "first" file', 'Add the commit hook', 'Third'];
  for (const subject of subjects) world.git(['commit', '-q', '--allow-empty', '-m', subject]);
  const command = [
    `git commit -q -m "$(cat <<'END'\n${subjects[0]}\n\nWith a body.\nEND\n)"`,
    `git commit -qm '${subjects[1]}'`,
    `git -C . commit -q -m ${subjects[2]}`,
  ].join(' && ');
  session.record(tool('Bash', { command }, ''));
  for (const target of ['HEAD', 'HEAD~', 'HEAD~2']) expect(await world.why(target), target).toHaveLength(1);
});

test('a session may run in a subfolder or in the parent', async () => {
  const world = new World();
  mkdirSync(join(world.root, 'src'));
  world.session('Below', join(world.root, 'src')).append('../a.js', code('a'));
  world.session('Above', world.home).append('shop/src/b.js', code('b').replaceAll('\n', '\r\n'));
  expect(await world.why(world.commit('Both'))).toHaveLength(2);
});
