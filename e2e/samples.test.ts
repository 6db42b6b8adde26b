// Sessions that cannot be committed. VIBE_REPLAY_SAMPLES names a folder with home/ and expected.json.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch } from '../packages/discovery/src/testing.ts';
import { exported } from './command.ts';

afterAll(removeScratch);

const folder = process.env.VIBE_REPLAY_SAMPLES;

test.runIf(folder)('each outside sample has its true counts', () => {
  const options = { home: join(folder, 'home'), env: { VIBE_REPLAY_HOME: scratch() } };
  for (const { id, source, stats } of JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'))) {
    expect(exported([id], options)).toMatchObject({ id, source, stats });
  }
});
