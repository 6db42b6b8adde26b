import { execFileSync } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { removeScratch, scratch, writeFiles } from '../packages/discovery/src/testing.ts';
import { code, World } from '../packages/history/src/links/testing.ts';
import { reviewOf } from './branch.ts';
import { decodedReplay, vibeReplay } from './command.ts';

afterAll(removeScratch);

const runIn = (world, args) => vibeReplay(args, { home: world.home, cwd: world.root });
const jsonIn = (world, ...args) => JSON.parse(runIn(world, ['review', ...args, '--json']).stdout);
const failure = (text) => ({ status: 1, stdout: '', stderr: expect.stringMatching(text) });

/** Three sessions add to one file. The last two of them, and a person, made the branch. */
function taxes() {
  const world = new World();
  world.session('Import from Zorblax').append('shop.js', code('load')).commit('Add the import');
  world.git(['checkout', '-q', '-b', 'taxes']);
  world.append('taxes.md', 'Taxes depend on the country.\n');
  world.commit('Describe taxes');
  const first = world.session('Add the tax table').append('shop.js', code('tax'));
  first.commit('Add the tax table');
  const second = world.session('Round the totals').append('shop.js', code('round'));
  second.commit('Round the totals');
  return { world, first, second };
}

describe('a clone', () => {
  function cloned(...flags) {
    const made = taxes();
    const { home, root } = made.world;
    made.world.git(['config', 'uploadpack.allowFilter', 'true']);
    made.world.git(['checkout', '-q', 'main']);
    renameSync(root, join(home, 'origin'));
    made.world.git(
      ['clone', '-q', '--no-single-branch', '--branch=taxes', ...flags, `file://${join(home, 'origin')}`, root],
      { cwd: home },
    );
    return made;
  }

  test('that is shallow says so where it lacks the start of a range, and traces a range that it has', () => {
    const { world, second } = cloned('--depth=2');
    for (const args of [[], ['HEAD~1']])
      expect(runIn(world, ['review', ...args, '--json'])).toMatchObject(failure(/shallow clone.*--unshallow/));
    expect(runIn(world, ['review', 'HEAD~2..HEAD', '--json'])).toMatchObject(failure(/shallow clone.*--unshallow/));
    expect(jsonIn(world, 'HEAD')).toMatchObject({
      sessions: [{ id: second.id }],
      files: [{ added: 9, lines: [{ from: 19, to: 27, sessionId: second.id, evidence: 'edit' }] }],
    });
  });

  test.each([
    ['all', false],
    ['the middle', true],
  ])('that lacks %s of a range’s contents says so, and is traced once its advice is followed', (_, hasEnds) => {
    const { world, first, second } = cloned('--filter=blob:none');
    if (hasEnds) world.git(['diff', 'origin/main', 'HEAD']);
    const objects = () => world.git(['rev-list', '--objects', '--missing=print', 'HEAD']);
    const before = objects();
    const { status, stderr } = runIn(world, ['review', '--json']);
    expect([status, objects()]).toEqual([hasEnds ? 0 : 1, before]);
    world.git(/partial clone lacks[\s\S]*Run "git (.*)"/.exec(stderr)[1].split(' '));
    const { files, notes } = jsonIn(world);
    expect(notes).toEqual([]);
    expect(files[0].lines).toMatchObject([
      { from: 10, to: 18, sessionId: first.id, evidence: 'edit' },
      { from: 19, to: 27, sessionId: second.id, evidence: 'edit' },
    ]);
  });

  test('that lacks even its trees says so', () => {
    expect(runIn(cloned('--filter=tree:0').world, ['review', '--json'])).toMatchObject(failure(/partial clone lacks/));
  });
});

test('a range over the limit of commits or of files is refused', () => {
  const world = new World();
  world.commit('Start');
  const commit = (branch, from, files = '') =>
    `commit refs/heads/${branch}\ncommitter Sam <sam@example.org> 1772442000 +0000\ndata 0\n${from ? `from ${from}\n` : ''}${files}\n`;
  const files = Array.from({ length: 10_001 }, (_, number) => `M 644 :1 ${number}.txt\n`).join('');
  const long = commit('long', world.head()) + commit('long', null).repeat(2000);
  const input = `blob\nmark :1\ndata 2\nx\n${long}${commit('wide', world.head(), files)}`;
  execFileSync('git', ['fast-import', '--quiet'], { cwd: world.root, env: world.host.env, input });
  expect(runIn(world, ['review', 'main..long'])).toMatchObject(
    failure(/main\.\.long is over the limit of 2,000 commits/),
  );
  expect(jsonIn(world, 'main..long~1').commits).toHaveLength(2000);
  expect(runIn(world, ['review', 'wide'])).toMatchObject(failure(/10,001 files, which is over the limit of 10,000/));
});

test('publishing a review again replaces its page, unless that would share more', () => {
  const { world } = taxes();
  const remote = scratch();
  world.git(['init', '-q', '--bare', remote]);
  world.git(['remote', 'add', 'origin', remote]);
  world.git(['config', 'user.name', 'Sam']);
  world.git(['config', 'user.email', 'sam@example.org']);
  const publish = (path, ...flags) => runIn(world, ['publish', path, '--yes', ...flags]);
  const published = () => {
    const files = world
      .git(['ls-tree', '-r', '--name-only', 'gh-pages'], { cwd: remote })
      .match(/replays\/\w{20}\.html/g);
    expect(files).toHaveLength(1);
    const copy = world.git(['show', `gh-pages:${files[0]}`], { cwd: remote });
    return decodedReplay(join(scratch({ 'copy.html': copy }), 'copy.html'));
  };
  const whole = reviewOf(world);
  expect(publish(whole).status).toBe(0);
  expect(publish(reviewOf(world))).toMatchObject({ status: 0, stderr: expect.stringContaining('already up to date') });
  expect(published()).toContain('taxPart1');

  expect(publish(whole, '--redact', 'taxPart1').status).toBe(0);
  expect(publish(whole)).toMatchObject({ status: 1, stderr: expect.stringContaining('nothing was pushed') });
  expect(published()).not.toContain('taxPart1');
  expect(publish(whole, '--share-more').status).toBe(0);
  expect(published()).toContain('taxPart1');
});

describe('copies of a review', () => {
  const { world, first, second } = taxes();
  const at = (name) => join(world.home, name);

  /** A review takes over the comments of the replay that it replaces. */
  function commented(name, { id }, text) {
    const session = JSON.parse(runIn(world, ['export', id, '-f', 'json']).stdout);
    const { id: event, step } = session.events[1];
    const comment = { id: text, event, step, replyTo: null, author: name, time: '2026-03-03T00:00:00.000Z', text };
    writeFiles(world.home, { 'commented.json': JSON.stringify({ ...session, comments: [comment] }) });
    runIn(world, ['export', at('commented.json'), '-o', at(name)]);
    expect(runIn(world, ['review', '-o', at(name)]).status).toBe(0);
    return at(name);
  }

  test('are merged into one review with the comments of all, each once', () => {
    const copies = [
      commented('a.html', first, 'Which rates?'),
      commented('b.html', second, 'Half up?'),
      commented('c.html', first, 'And VAT?'),
    ];
    expect(runIn(world, ['export', ...copies, copies[0], '-o', at('all.html')]).status).toBe(0);
    const merged = jsonIn(world, at('all.html'));
    expect(merged.sessions.map(({ comments }) => comments.map(({ text }) => text).sort())).toEqual([
      ['And VAT?', 'Which rates?'],
      ['Half up?'],
    ]);
    expect(merged.files).toEqual(jsonIn(world).files);
  });

  test('of different commits are not merged', () => {
    const args = ['export', reviewOf(world), reviewOf(world, ['HEAD']), '-o', at('mixed.html')];
    expect(runIn(world, args)).toMatchObject(failure(/review different commits/));
    expect(existsSync(at('mixed.html'))).toBe(false);
  });
});
