import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { statsOf } from '@vibe-replay/model';
import { afterAll, expect, test } from 'vitest';
import { writerOn } from '../../../../platform/src/sqlite/testing.ts';
import { FIXTURES, hostAt, removeScratch, scratch } from '../../testing.ts';
import { opencode } from '../opencode/index.ts';
import { contextAt, fromParts } from '../testing.ts';
import { kilo } from './index.ts';

afterAll(removeScratch);

const DATABASE = '.local/share/kilo/kilo.db';
const STORE = readFileSync(join(FIXTURES, 'opencode/home/.local/share/opencode/opencode.db'));

test('kilo.db is found and read as Kilo Code', async () => {
  const { listings } = await kilo.find(contextAt(scratch({ [DATABASE]: STORE })));
  const session = await fromParts(kilo, listings[0]);
  expect(session).toMatchObject({ source: 'kilo', assistant: 'Kilo Code' });
  expect(statsOf(session)).toMatchObject({ prompts: 2, toolCalls: 4 });
});

test.each([
  ['kilo.db', '1.0.9', ['kilo']],
  ['copy.db', '7.1.0', ['kilo']],
  ['copy.db', '1.19.5', ['opencode']],
])('%s of version %s is claimed by %j alone', async (name, version, owners) => {
  const folder = scratch({ [name]: STORE });
  await writerOn(join(folder, name), 'delete')(`UPDATE session SET version = '${version}'`);
  const claims = await Promise.all([kilo, opencode].map((each) => each.open(join(folder, name), contextAt(folder))));
  expect(claims.flatMap((listings) => listings?.[0].source ?? [])).toEqual(owners);
});

test('a task that Kilo has imported is listed once, from the database', async () => {
  // The second id holds the start of the first's SHA-1.
  const [task, imported] = ['5d1c7a20-3e4b-4c8a-9f10-6b2e8d4a7c01', 'ses_migrated_08abad75c25ccee1f723c6c061'];
  const home = scratch({ [DATABASE]: STORE });
  cpSync(join(FIXTURES, 'kilo/home/.config'), join(home, '.config'), { recursive: true });
  const ids = async (idPrefix?) => (await findSessions(hostAt(home), { idPrefix })).listings.map(({ id }) => id);
  expect(await ids()).toEqual(expect.arrayContaining([task, expect.stringMatching(/^ses_/)]));

  await writerOn(
    join(home, DATABASE),
    'delete',
  )(`UPDATE session SET id = '${imported}'; UPDATE message SET session_id = '${imported}'`);
  expect(await ids()).toEqual([imported]);
  expect(await ids(task)).toEqual([task]);
});
