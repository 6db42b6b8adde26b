// npm run fuzz -- [--seed N] [--seconds N] [--only TARGET,…] [--from CASE]
// The cases run in a child process, so that one which hangs or runs out of memory can still be named.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

/** By the clock, so it allows for a busy machine. A case that ends is judged by its processor time. */
const HANG_MS = 120_000;
const HEAP_MB = 1024;

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    seconds: { type: 'string', default: '60' },
    from: { type: 'string', default: '0' },
    only: { type: 'string' },
  },
});
const folder = mkdtempSync(join(tmpdir(), 'vibe-replay-fuzz-'));
const deadline = Date.now() + 1000 * Number(values.seconds);
const counts = {};
const faults = new Set();

function report({ number, target }, fault) {
  const kind = `${target} ${fault.split('\n')[0].replace(/\S*\d\S*/g, '')}`;
  if (!faults.has(kind)) console.log(`${target}, in ${join(folder, String(number))}: ${fault}\n`);
  faults.add(kind);
}

/** Gives the number of the case to go on from. */
async function runFrom(from) {
  const child = fork(
    new URL('fuzz/cases.js', import.meta.url),
    [JSON.stringify({ ...values, from, folder, deadline })],
    {
      env: { HOME: folder, USERPROFILE: folder, PATH: process.env.PATH },
      execArgv: [`--max-old-space-size=${HEAP_MB}`],
    },
  );
  let [current, watchdog] = [];
  child.on('message', (message) => {
    if (message.outcome) {
      counts[current.target] ??= { read: 0, refused: 0, fault: 0, slowestMs: 0 };
      counts[current.target].slowestMs = Math.max(counts[current.target].slowestMs, message.ms);
      counts[current.target][message.outcome]++;
      if (message.fault) report(current, message.fault);
      current = undefined;
      return clearTimeout(watchdog);
    }
    current = message;
    watchdog = setTimeout(() => child.kill('SIGKILL'), HANG_MS);
  });
  const [status] = await once(child, 'close');
  clearTimeout(watchdog);
  if (status === 0) return null;
  if (!current) throw new Error('The fuzzer itself failed, outside any case.');
  report(current, child.killed ? `no answer in ${HANG_MS / 1000} s` : 'the process crashed');
  return current.number + 1;
}

for (let next = Number(values.from); next !== null && Date.now() < deadline; ) next = await runFrom(next);
console.table(counts);
if (faults.size) process.exitCode = 1;
else rmSync(folder, { recursive: true });
