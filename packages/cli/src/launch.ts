import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

/**
 * Loads the bundle's chunks with the bytecode that the build saved beside them, which Node 20 cannot do by itself.
 * Compiling takes a fifth of a small replay's time. V8 ignores bytecode that another version wrote.
 */
const loaded = new Map<string, { exports: object }>();
const builtIn = createRequire(__filename);

function bytecodeOf(path: string): Buffer | undefined {
  try {
    return readFileSync(`${path}.bin`);
  } catch {
    return undefined;
  }
}

function load(name: string): unknown {
  if (!name.startsWith('./')) return builtIn(name);
  const path = join(__dirname, name);
  const known = loaded.get(path);
  if (known) return known.exports;
  const module = { exports: {} };
  loaded.set(path, module);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(path, 'utf8')}\n})`;
  const script = new Script(source, { filename: path, cachedData: bytecodeOf(path) });
  if (process.env.VIBE_REPLAY_SAVE_BYTECODE)
    process.on('exit', () => writeFileSync(`${path}.bin`, script.createCachedData()));
  script.runInThisContext()(module.exports, load, module, path, __dirname);
  return module.exports;
}

load(process.argv[2] === '--history-worker' ? './worker.cjs' : './main.cjs');
