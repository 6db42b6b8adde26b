import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statsOf } from '@vibe-replay/model';
import { afterAll, expect, test } from 'vitest';
import { writerOn } from '../../sqlite/testing.ts';
import { FIXTURES, removeScratch, scratch } from '../../testing.ts';
import { opencode } from '../opencode/index.ts';
import { contextAt, fromParts } from '../testing.ts';
import { kiloDatabase, migratedId } from './database.ts';

afterAll(removeScratch);

const STORE = readFileSync(join(FIXTURES, 'opencode/home/.local/share/opencode/opencode.db'));

test('kilo.db is found and read as Kilo Code', async () => {
  const { listings } = await kiloDatabase.find(contextAt(scratch({ '.local/share/kilo/kilo.db': STORE })));
  const session = await fromParts(kiloDatabase, listings[0]);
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
  const claims = await Promise.all(
    [kiloDatabase, opencode].map((each) => each.open(join(folder, name), contextAt(folder))),
  );
  expect(claims.flatMap((listings) => listings?.[0].source ?? [])).toEqual(owners);
});

test('an imported task is named by the start of its SHA-1', () => {
  expect(migratedId('abc')).toBe('ses_migrated_a9993e364706816aba3e257178');
});
