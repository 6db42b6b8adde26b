import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { NO_PROGRESS, openFile } from '../packages/discovery/src/index.ts';
import { hostAt, removeScratch, scratch, tool, transcript, user } from '../packages/discovery/src/testing.ts';
import { vibeReplay } from './command.ts';

afterAll(removeScratch);

/** 45 MB, with one line cut short and one that nests too deep to be handed between threads. */
function largeSession() {
  const calls = Array.from({ length: 1500 }, (_, index) =>
    tool('Bash', { command: `run ${index}` }, `${index} → done`, { toolUseResult: { stdout: 'x'.repeat(30_000) } }),
  );
  const lines = transcript([user('Go'), ...calls]).map((record) => JSON.stringify(record));
  lines[2000] = lines[2000].slice(0, 20_000);
  lines[2500] = lines[2500].replace('"stdout"', `"deep":${'['.repeat(9000)}${']'.repeat(9000)},"stdout"`);
  return join(scratch({ 's.jsonl': lines.join('\n') }), 's.jsonl');
}

/** Holds the reader back until the second thread has started, and then runs `fate` there. */
const preload = (fate) => `const fs = require('node:fs');
const threads = require('node:worker_threads');
threads.Worker = class extends threads.Worker {
  constructor(...args) {
    super(...args);
    while (!fs.existsSync('started')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  }
};
if (!threads.isMainThread) {
  fs.writeFileSync('started', '');
  ${fate}
}`;

test.skipIf(availableParallelism() < 2).each([
  ['works', ''],
  ['dies', 'throw new Error("gone");'],
])('a large session reads as it does in one thread, when the second %s', async (_, fate) => {
  const path = largeSession();
  const [listing] = await openFile(path, hostAt(scratch()));
  const alone = await listing.load(NO_PROGRESS);
  const script = join(scratch({ 'preload.cjs': preload(fate) }), 'preload.cjs');
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(script)}` };
  const { status, cwd } = vibeReplay(['export', path, '--no-redact', '-o', 's.json'], { env });
  expect(status).toBe(0);
  expect(existsSync(join(cwd, 'started'))).toBe(true);
  const { events, warnings } = JSON.parse(readFileSync(join(cwd, 's.json'), 'utf8'));
  expect(warnings).toEqual(['Line 2001 is not valid JSON and was skipped.']);
  expect(events).toEqual(alone.events);
});
