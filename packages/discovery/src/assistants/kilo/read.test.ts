import { join } from 'node:path';
import { statsOf } from '@vibe-replay/model';
import { afterAll, expect, test } from 'vitest';
import { removeScratch } from '../../testing.ts';
import { FOLDERS, outline, UI } from '../cline/testing.ts';
import { open } from '../testing.ts';

afterAll(removeScratch);

test('a task with XML calls has its steps, its change and a refusal with the user’s remark', async () => {
  const session = await open(join(FOLDERS.kilo, UI));
  expect(outline(session.events)).toEqual([
    'prompt: Round the tax to whole cents.',
    'thinking: Read the module first.',
    'read ok',
    'reply: The result is never rounded.',
    'edit ok',
    'shell rejected',
    'prompt: Do not push yet.',
    'reply: The tax is rounded, and nothing was pushed.',
  ]);
  expect(session.events[6].midTurn).toBe(true);
  expect(session.changes).toMatchObject([{ path: '/home/dev/shop-api/src/tax.js', basis: 'net', added: 1 }]);
  expect(statsOf(session)).toMatchObject({ tokens: { input: 2000, cacheRead: 4000 }, costUsd: 0.02 });
});
