import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { removeScratch, tool, user, writeFiles } from '@vibe-replay/discovery/testing';
import { afterAll, describe, expect, test } from 'vitest';
import { code, World } from './testing.ts';

afterAll(removeScratch);

const brief = (links) =>
  links.map(
    ({ sessionId, step, evidence, reason }) => `${Number.parseInt(sessionId, 10)}:${step} ${evidence}: ${reason}`,
  );

describe('in a file that two sessions and a person wrote', () => {
  const world = new World();
  const first = world
    .session('Round half up, for the auditors')
    .say('Banker’s rounding would lose cents.')
    .append('a.js', code('round'));
  const rootCommit = first.commit('Round');
  world.session('Refunds must keep the fee').record(user('yes')).say('Adding refunds.').append('a.js', code('refund'));
  world.append('a.js', 'const mineAlone = byHand(1);\n');
  const mixed = world.commit('More');
  world.git(['mv', 'a.js', 'b "c".js']);
  world.commit('Rename');
  world.session('One more').append('b "c".js', code('draft'));

  test('a root commit has its prompt, reasoning and step', async () => {
    expect(await world.why(rootCommit.slice(0, 7))).toMatchObject([
      {
        step: '3',
        confidence: 0.99,
        reason: 'made this commit; wrote 9 of 9 added lines',
        prompt: { text: 'Round half up, for the auditors' },
        reasoning: { step: '2' },
      },
    ]);
  });

  test('a line leads to its own author, through a rename, even if it is only a brace', async () => {
    expect(await world.why('b "c".js:2')).toMatchObject([{ sessionId: first.id, commit: { hash: rootCommit } }]);
    expect(await world.why('b "c".js:18')).toMatchObject([
      { step: '4', commit: { hash: mixed }, prompt: { text: 'Refunds must keep the fee' } },
    ]);
  });

  test('a person’s line in a session’s commit leads nowhere', async () => {
    expect(await world.why('b "c".js:19')).toEqual([]);
  });

  test('a line that is not committed yet has a session too', async () => {
    expect(await world.why('b "c".js:21')).toMatchObject([{ commit: { hash: null }, prompt: { text: 'One more' } }]);
  });

  test('a file and a range have all of theirs, newest first', async () => {
    expect(brief(await world.why('b "c".js'))).toEqual([
      '3:2 lines: wrote 9 of 9 added lines',
      '2:4 lines: wrote 9 of 10 added lines',
      '1:3 commit: made this commit; wrote 9 of 9 added lines',
    ]);
    expect(brief(await world.why(`${rootCommit}..`))).toEqual(['2:4 lines: wrote 9 of 10 added lines']);
  });

  test.each([
    ['b "c".js:99', 'has no line 99'],
    ['nothing.js:1', 'no file nothing.js'],
    ['0123abc', 'no commit or file "0123abc"'],
    ['--output=x', 'no commit or file'],
    ['main..nope', 'no commit "nope"'],
    ['../nothing.js', 'no commit or file "../nothing.js"'],
    ['.', 'is a folder'],
  ])('%s is an error', async (target, message) => {
    await expect(world.why(target)).rejects.toThrow(message);
  });
});

test('whoever wrote the lines ranks above a session that only committed them', async () => {
  const world = new World();
  world.session('Write').append('a.js', code('a'));
  world.session('Commit it').commit('Add a');
  expect(brief(await world.why('HEAD'))).toEqual([
    '1:2 lines: wrote 9 of 9 added lines',
    '2:3 commit: made this commit; no recorded edit of its own matches',
  ]);
});

test('a recent edit whose lines were all rewritten is a labelled guess, and an old one is nothing', async () => {
  const world = new World();
  world.commit('Start');
  for (const [minutes, expected] of [
    [10, [expect.stringMatching(/^1:2 guess: a guess: edited 1 of its 1 file 30 min before/)]],
    [3000, []],
  ]) {
    world.session('Draft').append('a.js', code('draft'));
    writeFiles(world.root, { 'a.js': `rewrittenByHand(${minutes});\n` });
    world.wait(minutes);
    expect(brief(await world.why(world.commit('Mine')))).toEqual(expected);
  }
});

test('a hash in a log, or the same subject at another time, is no link', async () => {
  const world = new World();
  world.append('a.js', code('a'));
  const hash = world.commit('Fix the cart');
  world.session('Look').record(tool('Bash', { command: 'cat notes' }, `[main ${hash.slice(0, 7)}] Fix the cart`));
  world.append('b.js', code('b'));
  world.session('Again').commit('Fix the cart', '-q');
  expect(await world.why(hash)).toEqual([]);
});

test('a session reaches the repository through a link, a clone or a live worktree', async () => {
  const world = new World();
  world.commit('Start');
  const [link, clone, tree] = ['link', 'clone', 'tree'].map((name) => join(world.home, name));
  symlinkSync(world.root, link);
  world.git(['clone', '-q', '.', clone]);
  world.git(['worktree', 'add', tree]);
  for (const [cwd, name] of [
    [link, 'a'],
    [clone, 'b'],
    [tree, 'c'],
  ]) {
    world.session(name, cwd).append(`${name}.js`, code(name));
    writeFiles(world.root, { [`${name}.js`]: code(name) });
  }
  expect((await world.why(world.commit('All'))).length).toBe(3);
});

test('git-ai’s note and Entire’s trailer are declared links, also to sessions that are not here', async () => {
  const world = new World();
  const { id } = world.session('Think it over');
  world.git(['switch', '-q', '--orphan', 'entire/checkpoints/v1']);
  world.append('ab/0123456789/0/metadata.json', JSON.stringify({ session_id: `2026-03-02-${id}` }));
  world.commit('Checkpoint');
  world.git(['switch', '-q', '--orphan', 'main']);
  world.commit('Work\n\nEntire-Checkpoint: ab0123456789');
  world.git([
    'notes',
    '--ref=ai',
    'add',
    '-m',
    `a.js\n  s_1 1-3\n---\n${JSON.stringify({ sessions: { s_1: { agent_id: { tool: 'cursor', id: 'theirs' } } } })}`,
  ]);
  const links = await world.why('HEAD');
  expect(links.map(({ sessionId, step, evidence }) => [sessionId, step, evidence]).sort()).toEqual([
    [id, '1', 'declared'],
    ['theirs', null, 'declared'],
  ]);
});

test('the user’s git settings change nothing', async () => {
  const world = new World();
  writeFiles(world.home, {
    '.gitconfig':
      '[diff]\nnoprefix = true\nmnemonicPrefix = true\nexternal = false\n[color]\nui = always\n[log]\nshowRoot = false\n[blame]\nshowEmail = true\nignoreRevsFile = .absent\n',
  });
  world.session('Write').append('dir/é b.js', code('a'));
  world.commit('Add');
  for (const target of ['HEAD', 'dir/é b.js', 'dir/é b.js:2']) expect((await world.why(target)).length).toBe(1);
});
