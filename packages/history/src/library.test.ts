import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assistant, removeScratch, tool, user } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { homeWith } from './testing.ts';

afterAll(removeScratch);

const write = (path) => tool('Write', { file_path: path, content: 'x\n' }, 'File created successfully');
const tests = (output, is_error) => tool('Bash', { command: 'npm test' }, output, { is_error });

const home = homeWith([
  [
    user('Add OAuth login'),
    write('/srv/app/src/auth.js'),
    tests('Tests: 3 passed, 3 total', false),
    tool('Bash', { command: 'git commit -m Login' }, '[main 1a2b3c4] Login'),
    assistant('Done'),
  ],
  [
    user('Speed up the Postgres migration'),
    tool('Read', { file_path: '/srv/app/src/oauth.js' }, 'x'),
    write('/srv/app/db/up.test.sql'),
    tests('Tests: 1 failed, 1 total', true),
    assistant('All fixed'),
    user('Thanks, but it is not working'),
    assistant('Sorry'),
  ],
  [user('Hello'), assistant('Hi')],
]);
const selected = async (filters) =>
  (await (await home.open()).select(filters)).map(({ id }) => Number.parseInt(id, 10)).sort();

test.each([
  [{ file: 'auth.js' }, [1]],
  [{ file: 'SRC' }, [1, 2]],
  [{ file: '/srv/app/src/oauth.js' }, [2]],
  [{ file: 'db/**/*.test.*' }, [2]],
  [{ file: '*.js', limit: 1 }, [2]],
  [{ topic: 'Authentication' }, [1]],
  [{ topic: 'database', file: 'auth.js' }, []],
  [{ topic: 'general' }, [3]],
])('%o selects %o', async (filters, expected) => {
  expect(await selected(filters)).toEqual(expected);
});

test('an unknown topic is an error that lists the known ones', async () => {
  await expect(selected({ topic: 'cooking' })).rejects.toThrow('authentication, database');
});

test('quality follows the evidence, not what the assistant claimed, and gives its reasons', async () => {
  const library = await home.open();
  const digests = await library.facts(
    'digest',
    library.listings.toSorted((a, b) => a.id.localeCompare(b.id)),
  );
  const [solved, unsolved, chat] = [...digests.values()].map(({ quality }) => quality);
  expect([solved.score, unsolved.score, chat.score]).toEqual([80, 10, 20]);
  expect(unsolved.reasons.filter(({ points }) => points < 0).map(({ reason }) => reason)).toEqual([
    'the last tests failed',
    'the last prompt is a complaint',
  ]);
});

test('damaged facts are derived again', async () => {
  await selected({ topic: 'general' });
  const folder = join(home.home, '.cache/vibe-replay/facts');
  for (const name of readdirSync(folder)) writeFileSync(join(folder, name), 'damaged, and long enough', { flag: 'a' });
  const before = home.loaded.length;
  expect(await selected({ topic: 'general' })).toEqual([3]);
  expect(home.loaded.length).toBe(before + 3);
});
