import { expect, test } from 'vitest';
import { exportJsonSchema } from './export-schema.ts';

test('the published JSON Schema is the one that the code checks', async () => {
  await expect(`${JSON.stringify(exportJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    '../../../../docs/session.schema.json',
  );
});
