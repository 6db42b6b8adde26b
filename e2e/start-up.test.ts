import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { FIXTURES, removeScratch, scratch, transcript, user } from '../packages/discovery/src/testing.ts';
import { edgeFile, recordedHome, vibeReplay } from './command.ts';

afterAll(removeScratch);

const SPY = `process.on('exit', () => {
  const loaded = { chunks: Object.keys(require.cache), builtIn: process.moduleLoadList };
  require('node:fs').writeFileSync('loaded.json', JSON.stringify(loaded));
});`;

/** A command's output, and the source files and built-in modules that it loaded. */
function run(args, home) {
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(scratch({ 'spy.cjs': SPY }), 'spy.cjs'))}` };
  const { status, stdout, cwd } = vibeReplay(args, { home, env });
  expect(status).toBe(0);
  const { chunks, builtIn } = JSON.parse(readFileSync(join(cwd, 'loaded.json'), 'utf8'));
  const files = chunks.flatMap((path) => readFileSync(path, 'utf8').match(/(?<=^\/\/ )\S+\.[jt]s$/gm) ?? []);
  return { stdout, loaded: [...files, ...builtIn] };
}

const NOT_NEEDED = /assistants\/(?!claude-code).*\/(?:read|describe|tools|records|messages)\.ts|jsonc-parser|fzstd/;

test.each([
  ['listing', ['list']],
  ['opening a file', [edgeFile('clean'), '-o', 'replay.html']],
])('%s loads no other assistant’s reader', (_, args) => {
  const { loaded } = run(args, recordedHome());
  expect(loaded).toContain('packages/discovery/src/assistants/claude-code/index.ts');
  expect(loaded.filter((name) => NOT_NEEDED.test(name))).toEqual([]);
});

test('the settings parser is loaded for an editor that has moved Roo Code’s folder', () => {
  const moved = join(FIXTURES, 'roo/home/.config/Code/User/globalStorage/rooveterinaryinc.roo-cline');
  const settings = `{ // Moved\n  "roo-cline.customStoragePath": ${JSON.stringify(moved)},\n}`;
  const { stdout, loaded } = run(['list'], scratch({ '.config/Code/User/settings.json': settings }));
  expect(stdout).toContain('The cart total ignores quantity');
  expect(loaded.filter((name) => name.includes('jsonc-parser'))).not.toEqual([]);
});

// V8 accepts bytecode from a neighbouring version of Node, and then crashes.
test('the build holds no bytecode', () => {
  expect(readdirSync(join(FIXTURES, '../dist')).filter((name) => name.endsWith('.bin'))).toEqual([]);
});

test('a warm search does not load what derives an overview', () => {
  const home = scratch({ '.claude/projects/-srv-app/one.jsonl': transcript([user('Feed the otter')]) });
  run(['search', 'otter'], home);
  const { stdout, loaded } = run(['search', 'otter'], home);
  expect(stdout).toContain('step');
  expect(loaded.filter((name) => name.includes('model/src/story'))).toEqual([]);
});
