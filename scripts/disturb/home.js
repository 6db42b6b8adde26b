// A scratch home that can be filled up, put back as it was, and compared.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { root } from '../checkout.js';

export const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'disturb-')));
export const home = join(scratch, 'home');
const project = join(home, 'project');
const remote = join(home, 'remote.git');
const ENV = { HOME: home, TMPDIR: join(home, 'tmp'), PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };

fs.mkdirSync(home);
const mount = (options) => spawnSync('mount', ['-t', 'tmpfs', '-o', options, 'tmpfs', home]).status === 0;
export const isMounted = mount('size=64m');
process.on('exit', () => {
  if (isMounted) spawnSync('umount', ['--lazy', home]);
  fs.rmSync(scratch, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const git = (cwd, ...args) => execFileSync('git', args, { cwd, env: ENV, encoding: 'utf8', stdio: 'pipe' });

export function furnish() {
  fs.cpSync(join(root, 'fixtures/claude-code'), join(home, '.claude'), { recursive: true });
  fs.cpSync(join(root, 'fixtures/cursor/home'), home, { recursive: true });
  const files = {
    '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n',
    '.claude.json': '{ "theme": "dark" }\n',
    '.claude/settings.json': '{ "model": "opus" }\n',
    '.cursor/plans/tax.plan.md': '---\nname: Tax\n---\n\n# Tax\n',
    '.cursor/plans/vat.plan.md': '---\nname: VAT\n---\n\n# VAT\n',
    'project/README.md': '',
    'tmp/.keep': '',
  };
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(home, name)), { recursive: true });
    fs.writeFileSync(join(home, name), content);
  }
  git(home, 'init', '--bare', '--template=', remote);
  git(project, 'init', '--template=');
  git(project, 'commit', '--allow-empty', '-m', 'Start');
  git(project, 'remote', 'add', 'origin', remote);
}

/** Gives a function that puts the home back as it is now. */
export function save() {
  const copy = fs.mkdtempSync(join(scratch, 'saved-'));
  execFileSync('cp', ['-a', `${home}/.`, copy]);
  return () => {
    for (const name of fs.readdirSync(home)) fs.rmSync(join(home, name), { recursive: true });
    execFileSync('cp', ['-a', `${copy}/.`, home]);
  };
}

export function usedBytes() {
  const { blocks, bfree, bsize } = fs.statfsSync(home);
  return (blocks - bfree) * bsize;
}

/** Runs the built command. `room` is the bytes left on the disk or, without a tmpfs, the largest file allowed. */
export async function run(command, { env, killAfter, room } = {}) {
  const preload = join(root, 'scripts/disturb/kill-at.cjs');
  const words = [process.execPath, '-r', preload, join(root, 'dist/vibe-replay.cjs'), ...command.split(' ')];
  if (room !== undefined && isMounted) mount(`remount,size=${usedBytes() + room}`);
  else if (room !== undefined) words.unshift('sh', '-c', 'ulimit -f "$0" && exec "$@"', String(room >> 9));
  const started = Date.now();
  const child = spawn(words[0], words.slice(1), {
    cwd: project,
    env: { ...ENV, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: killAfter ?? 60_000,
    killSignal: 'SIGKILL',
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  if (room !== undefined && isMounted) mount('remount,size=64m');
  return { status, stdout, stderr, time: Date.now() - started };
}

// The archive's folder for this machine ends in a random id.
const withoutMachine = (text) => text.replace(/((?:archive\/|"folder":")[^/"]+)-[0-9a-f]{8}\b/, '$1');
const TIMES = /\d{4}-\d\d-\d\dT[\d:.]+Z|\b\d{13}(\.\d+)?\b/g;
const digest = (content) => createHash('sha256').update(withoutMachine(content).replace(TIMES, '')).digest('hex');

/** Each file's content, but for the times in it. Git's own files are given as what the published branch holds. */
export function snapshot() {
  const files = new Map();
  for (const entry of fs.readdirSync(home, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && !/\.git\/(?!hooks)/.test(path))
      files.set(withoutMachine(relative(home, path)), digest(fs.readFileSync(path, 'latin1')));
  }
  if (!git(remote, 'branch')) return files;
  for (const name of git(remote, 'ls-tree', '-r', '--name-only', 'gh-pages').trim().split('\n'))
    files.set(`gh-pages:${name}`, digest(git(remote, 'show', `gh-pages:${name}`)));
  return files;
}
