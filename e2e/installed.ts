import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { scratch } from '../packages/discovery/src/testing.ts';
import { cleanEnv, ROOT } from './command.ts';

/** A copy of the built command, by default under a name that a shell would act on. */
export function installedCopy(name = `it's a "$HOME" \`x\` $(exit 2) é`) {
  const root = realpathSync(scratch());
  const script = join(root, name, 'vibe-replay.cjs');
  cpSync(join(ROOT, 'dist'), join(root, name), { recursive: true });
  const run = (args, { home, cwd = home, input = '' }) =>
    spawnSync(process.execPath, [script, ...args], { cwd, input, env: cleanEnv(home), encoding: 'utf8' });
  const status = (where) => JSON.parse(run(['hooks', 'status', '--json'], where).stdout);
  const isBusy = () => execFileSync('ps', ['-Aww', '-o', 'args'], { encoding: 'utf8' }).includes(root);
  /** Waits until no process of this copy is left. */
  const idle = () => vi.waitUntil(() => !isBusy(), { timeout: 90_000, interval: 100 });
  /** The outcome of a refresh that ends after `since`. */
  async function refreshed(where, since = '') {
    await vi.waitUntil(() => status(where).lastRun?.finishedAt > since, { timeout: 90_000, interval: 300 });
    await idle();
    return status(where).lastRun;
  }
  return { root, script, run, status, idle, refreshed };
}
