import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { removeScratch } from '@vibe-replay/discovery/testing';
import { afterAll, describe, expect, test } from 'vitest';
import { code, World } from './testing.ts';

afterAll(removeScratch);

test.each([
  ['diff.orderFile', 'missing'],
  ['blame.ignoreRevsFile', 'missing'],
  ['diff.noprefix', 'true'],
  ['diff.external', 'false'],
  ['diff.js.textconv', 'false'],
  ['color.ui', 'always'],
  ['log.showRoot', 'false'],
  ['format.pretty', 'oneline'],
])('%s=%s changes no answer', async (name, value) => {
  const world = new World();
  world.append('.git/info/attributes', '*.js diff=js\n');
  const session = world.session('Round').append('a.js', code('round'));
  world.commit('Round');
  world.git(['config', name, value]);
  for (const target of ['HEAD', 'a.js', 'a.js:2'])
    expect(await world.why(target)).toMatchObject([{ sessionId: session.id, evidence: 'lines' }]);
});

test.each(['é\x01.js', 'a\x07\v\x7f "b".js'])('a file named %j is found', async (name) => {
  const world = new World();
  const session = world.session('Round').append(name, code('round'));
  world.commit('Round');
  for (const target of ['HEAD', `${name}:2`])
    expect(await world.why(target)).toMatchObject([{ sessionId: session.id, files: [name] }]);
});

describe('in a clone without earlier contents', () => {
  const world = new World();
  const first = world.session('Round').append('a.js', code('round'));
  const made = first.commit('Round');
  const second = world.session('Refund').append('a.js', code('refund')).append('b.js', code('fee'));
  world.commit('Refund');
  world.git(['config', 'uploadpack.allowFilter', 'true']);
  const origin = join(world.home, 'origin');
  renameSync(world.root, origin);
  world.git(['clone', '--filter=blob:none', `file://${origin}`, world.root], { cwd: world.home });

  test('a commit is linked by the files that are here, and by who made it', async () => {
    expect(await world.why('HEAD')).toMatchObject([
      { sessionId: second.id, files: ['b.js'], commit: { lacksContents: true } },
    ]);
    expect(await world.why(made)).toMatchObject([{ sessionId: first.id, reason: 'made this commit' }]);
  });

  test('a file and its lines lead to their sessions, and nothing is fetched', async () => {
    expect((await world.why('a.js')).map(({ sessionId }) => sessionId).sort()).toEqual([first.id, second.id]);
    expect((await world.why('a.js')).map(({ reason }) => reason).join()).not.toContain('no line matches');
    expect(await world.why('a.js:2')).toMatchObject([{ sessionId: first.id }]);
    expect(await world.why('a.js:11')).toMatchObject([{ sessionId: second.id }]);
    expect(world.git(['rev-list', '--objects', '--missing=print', 'HEAD'])).toMatch(/^\?/m);
  });
});
