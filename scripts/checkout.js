// Brings a checkout up to date. It runs before anything is installed, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const BUILD_INPUTS = [
  'packages',
  'templates',
  'scripts/build.js',
  'vite.config.ts',
  'package.json',
  'package-lock.json',
];
const BUILT = join(root, 'dist', '.built');

/** Runs a program in the checkout and exits if it fails. By default its output stays off standard output. */
export function run(program, args, stdio = ['ignore', 2, 2]) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio });
  if (error) console.error(`Cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function isInstalled() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const installed = (name) => {
    const manifest = join(root, 'node_modules', name, 'package.json');
    return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')) : null;
  };
  return (
    Object.entries(devDependencies).every(([name, version]) => installed(name)?.version === version) &&
    readdirSync(join(root, 'packages')).every((name) => name.startsWith('.') || installed(`@vibe-replay/${name}`))
  );
}

export function install() {
  if (isInstalled()) return;
  console.error('Installing dependencies…');
  // The flags undo what an outer `npm install -g` or `npm pack --dry-run` passes down in the environment.
  const flags = ['--ignore-scripts', '--include=dev', '--global=false', '--dry-run=false', '--install-links=false'];
  run(process.execPath, [process.env.npm_execpath, 'ci', '--prefix', root, '--no-audit', '--no-fund', ...flags]);
}

function inputsDigest() {
  const hash = createHash('sha256');
  const add = (path) => {
    if (statSync(path).isDirectory()) for (const name of readdirSync(path).sort()) add(join(path, name));
    else if (!path.endsWith('.test.ts')) hash.update(readFileSync(path));
  };
  for (const input of BUILD_INPUTS) add(join(root, input));
  return hash.digest('hex');
}

export function build({ force = false } = {}) {
  const digest = inputsDigest();
  if (!force && existsSync(BUILT) && readFileSync(BUILT, 'utf8') === digest) return;
  install();
  console.error('Building…');
  run(process.execPath, ['scripts/build.js']);
  writeFileSync(BUILT, digest);
}
