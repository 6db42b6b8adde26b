import { join } from 'node:path';
import { removeScratch, scratch, tool, user } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { REPLY_BYTES } from '../reply.ts';
import { idOf, repository, serverAt, sessionFile } from '../testing.ts';

afterAll(removeScratch);

const CART =
  'export const totalInCents = (items) => items.reduce(addPrice, 0);\nexport const countOfItems = (cart) => cart.items.length;\n';

test('a review names the task and the step behind each line, and pages through many files', async () => {
  const { root, commit } = repository();
  commit(1, 'Start', { 'README.md': 'A shop\n' });
  const byHand = Array.from({ length: 300 }, (_, number) => [`docs/page-${number}.md`, `Page ${number}\n`]);
  commit(2, 'Add the cart', { 'cart.js': CART, ...Object.fromEntries(byHand) });
  const records = [user('Add up the cart'), tool('Write', { file_path: join(root, 'cart.js'), content: CART })];
  const { pages, refusal } = await serverAt(scratch(sessionFile(2, records, root)), { cwd: root });

  const texts = await pages('review', { range: 'HEAD' });
  const items = texts.flatMap((text) => JSON.parse(text).items);
  expect(Math.max(...texts.map((text) => Buffer.byteLength(text)))).toBeLessThanOrEqual(REPLY_BYTES);
  expect(items).toHaveLength(302);
  expect(items.slice(0, 3)).toMatchObject([
    { conversationId: idOf(2), asked: 'Add up the cart' },
    { file: 'cart.js', origins: [{ lines: '1-2', conversationId: idOf(2), step: '2', evidence: 'edit' }] },
    { file: 'docs/page-0.md', origins: [{ lines: '1', conversationId: null }] },
  ]);
  expect(await refusal('review')).toContain('the default branch');
});
