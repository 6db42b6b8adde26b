import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FIXTURES, hostAt, removeScratch, scratch } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { withReceipts } from './receipts.ts';

afterAll(removeScratch);

test('receipts of version 1 still open whole', async () => {
  const frozen = readFileSync(join(FIXTURES, 'formats/integrations-1.json'), 'utf8');
  const host = hostAt(scratch({ '.local/share/vibe-replay/integrations.json': frozen }));
  expect(await withReceipts(host, (receipts) => receipts)).toEqual(JSON.parse(frozen).files);
});
