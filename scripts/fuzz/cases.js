// Writes each damaged home, reads it with the sources as they stand, and tells fuzz.js how that went.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';
import { randomFrom } from './mutate.js';

const SLOW_MS = 5000;

const { seed, from, only, folder, deadline } = JSON.parse(process.argv[2]);
const vite = await createServer({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  configFile: false,
  cacheDir: join(folder, 'vite'),
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
});
const { TARGETS } = await vite.ssrLoadModule('/scripts/fuzz/targets.js');
const { examine } = await vite.ssrLoadModule('/scripts/fuzz/examine.js');
const names = only?.split(',') ?? Object.keys(TARGETS);
if (!names.every((name) => name in TARGETS)) throw new Error(`--only takes: ${Object.keys(TARGETS).join(', ')}`);
const tell = (message) => new Promise((resolve) => process.send(message, resolve));

for (let number = from; Date.now() < deadline; number++) {
  const target = names[number % names.length];
  const home = join(folder, String(number));
  mkdirSync(home);
  const path = await TARGETS[target](home, randomFrom(`${seed} ${number}`));
  await tell({ number, target });
  const start = process.cpuUsage();
  const spent = () => Math.round(process.cpuUsage(start).user / 1000);
  try {
    const outcome = await examine(home, path);
    if (spent() > SLOW_MS) throw new Error(`It took ${spent()} ms of processor time.`);
    await tell({ outcome, ms: spent() });
    rmSync(home, { recursive: true });
  } catch (error) {
    await tell({ outcome: 'fault', ms: spent(), fault: String(error.stack).split('\n').slice(0, 5).join('\n') });
  }
}
process.exit();
