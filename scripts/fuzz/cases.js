// Writes each damaged home, reads it with the sources as they stand, and tells fuzz.js how that went.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';
import { randomFrom } from './mutate.js';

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
const names = Object.keys(TARGETS);
if (only && !names.includes(only)) throw new Error(`--only takes one of: ${names.join(', ')}`);
const tell = (message) => new Promise((resolve) => process.send(message, resolve));

for (let number = from; Date.now() < deadline; number++) {
  const target = only ?? names[number % names.length];
  const home = join(folder, String(number));
  mkdirSync(home);
  const path = await TARGETS[target](home, randomFrom(`${seed} ${number}`));
  await tell({ number, target });
  try {
    await tell({ outcome: await examine(home, path) });
    rmSync(home, { recursive: true });
  } catch (error) {
    await tell({ outcome: 'fault', fault: String(error.stack).split('\n').slice(0, 5).join('\n') });
  }
}
process.exit();
