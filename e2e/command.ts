import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { FIXTURES, scratch } from '../packages/discovery/src/testing.ts';

export const ROOT = join(FIXTURES, '..');
export const COMMAND = join(ROOT, 'dist', 'vibe-replay.cjs');

export const edgeFile = (name) => join(FIXTURES, 'edge', `${name}.jsonl`);

export const cleanEnv = (home) => ({ HOME: home, USERPROFILE: home, PATH: process.env.PATH });

/** A scratch home that holds the recorded sessions. */
export function recordedHome() {
  const home = scratch();
  cpSync(join(FIXTURES, 'claude-code'), join(home, '.claude'), { recursive: true });
  return home;
}

/** Runs the built command in a scratch folder, with a scratch home. */
export function vibeReplay(args, { home = scratch(), cwd = scratch(), env = {}, input = '' } = {}) {
  const options = { cwd, input, env: { ...cleanEnv(home), ...env }, encoding: 'utf8', maxBuffer: 1 << 28 };
  return { ...spawnSync(process.execPath, [COMMAND, ...args], options), cwd };
}

export function exported(args, options?) {
  const { status, stdout, stderr } = vibeReplay(['export', ...args, '--format', 'json'], options);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** All the text in a replay: the page, and each part inflated. */
export function decodedReplay(path) {
  // Any short word turns up in base64 by chance. So the viewer's worker is left out, and parts are decoded in place.
  return readFileSync(path, 'utf8')
    .replace(/`H4sI[\w+/=]+`/, '')
    .replace(/(?<=data-part="[^"]*">)H4sI[^<]*/g, (base64) => gunzipSync(Buffer.from(base64, 'base64')).toString());
}

/** The content of every file below a folder, by its relative path. */
export const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'latin1')]),
  );
