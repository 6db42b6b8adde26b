import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch } from '../packages/discovery/src/testing.ts';
import { COMMAND, cleanEnv } from './command.ts';

afterAll(removeScratch);

/** Lays a version out as pnpm does, and gives a way to run it. */
function add(home, store, version) {
  const folder = join(home, store, `vibe-replay@${version}/node_modules/vibe-replay`);
  cpSync(dirname(COMMAND), join(folder, 'dist'), { recursive: true });
  appendFileSync(join(folder, 'dist/main.cjs'), `\n// ${version}`);
  const link = join(home, 'node_modules/vibe-replay');
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(folder, link);
  const script = join(store.endsWith('links') ? link : folder, 'dist/vibe-replay.cjs');
  const run = (...args) =>
    spawnSync(process.execPath, [script, ...args, '--client', 'cursor'], { cwd: home, env: cleanEnv(home) });
  const install = () => ['hooks', 'mcp'].map((what) => run(what, 'install'));
  const entries = () => {
    const { hooks, mcp } = JSON.parse(`${run('hooks', 'status', '--json').stdout}`);
    return [...hooks, ...mcp].map((entry) => [entry.state, realpathSync(entry.script)]);
  };
  return { script: realpathSync(script), install, entries };
}

test.each(['.pnpm', 'node_modules/.pnpm', 'store/v11/links'])('entries follow an upgrade by pnpm in %s', (store) => {
  const home = scratch();
  add(home, store, 1).install();
  const { script, entries } = add(home, store, 2);
  expect(entries()).toEqual(Array(2).fill(['installed', script]));
});

test('an entry that runs another version is broken until it is installed again', () => {
  const home = scratch();
  const old = add(home, 'versions', 1);
  old.install();
  const { script, install, entries } = add(home, 'versions', 2);
  expect(entries()).toEqual(Array(2).fill(['broken', old.script]));
  install();
  expect(entries()).toEqual(Array(2).fill(['installed', script]));
});
