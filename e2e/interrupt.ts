// Stops the command at an exact point, so that no test races with it.
import { join } from 'node:path';
import { scratch } from '../packages/discovery/src/testing.ts';

/** An environment in which the command runs `code` when it is about to put a file of this name in place. */
export function beforePlacing(name, code) {
  const preload = `const fs = require('node:fs');
const { renameSync } = fs;
let placed = 0;
fs.renameSync = (from, to) => {
  if (to.endsWith(${JSON.stringify(name)})) ${code};
  renameSync(from, to);
};`;
  return { NODE_OPTIONS: `--require ${JSON.stringify(join(scratch({ 'preload.cjs': preload }), 'preload.cjs'))}` };
}

/** An environment in which the command is killed as it is about to place such a file, after `allowed` earlier ones. */
export const killedBeforePlacing = (name, allowed = 0) =>
  beforePlacing(name, `placed++ < ${allowed} || process.kill(process.pid, 'SIGKILL')`);
