import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from '../scripts/checkout.js';

/** Inputs, outputs and the rival tool are kept here between runs. */
export const WORK = join(root, 'bench', '.work');
export const COMMAND = join(root, 'dist', 'vibe-replay.cjs');
const EMPTY_HOME = join(WORK, 'empty-home');
mkdirSync(EMPTY_HOME, { recursive: true });

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs Node once with a scratch home and a clean environment. */
export function runNode(args, env = {}) {
  const start = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    ['--require', join(root, 'bench', 'peak-memory.cjs'), ...args],
    {
      env: { HOME: EMPTY_HOME, USERPROFILE: EMPTY_HOME, ...env },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      maxBuffer: 1e8,
    },
  );
  return {
    failed: status !== 0,
    stdout: String(output[1]),
    error: String(output[2]),
    ms: performance.now() - start,
    mb: Number(output[3]) / 1e6,
  };
}

/** Takes turns between programs, so that a busy moment is shared. Gives median times and the highest memory. */
export function compare(programs, rounds) {
  const samples = Object.fromEntries(Object.keys(programs).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, program] of Object.entries(programs)) samples[name].push(program());
  }
  const summary = (runs) => ({
    error: runs.find((each) => each.failed)?.error,
    stdout: runs[0].stdout,
    ms: median(runs.map((each) => each.ms)),
    mb: Math.max(...runs.map((each) => each.mb)),
  });
  return Object.fromEntries(Object.entries(samples).map(([name, runs]) => [name, summary(runs)]));
}

/** Prints a figure beside its target. A miss sets the exit status. */
export function verdict(label, value, limit, unit) {
  const met = value <= limit;
  if (!met) process.exitCode = 1;
  const shown = (number) => `${Number(number.toFixed(number < 100 ? 2 : 0))}${unit}`;
  console.log(`  ${met ? 'met   ' : 'MISSED'}  ${label}: ${shown(value)} (at most ${shown(limit)})`);
}

export function show(results) {
  for (const [name, { error, ms, mb }] of Object.entries(results)) {
    if (error !== undefined) throw new Error(error);
    console.log(
      `  ${name.padEnd(32)}${ms.toFixed(0).padStart(6)} ms${mb ? `${mb.toFixed(0).padStart(7)} MB peak` : ''}`,
    );
  }
}

/** Installs a tool to compare with, once, and gives the path of its command. */
export function installed(name, version) {
  const [prefix, folder] = [join(WORK, name), join(WORK, name, 'node_modules', name)];
  const install = ['install', '--prefix', prefix, '--no-save', '--ignore-scripts', `${name}@${version}`];
  if (!existsSync(folder)) run(process.execPath, [process.env.npm_execpath, ...install]);
  return join(folder, JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).bin[name]);
}
