import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { removeScratch, scratch, writeFiles } from '../packages/discovery/src/testing.ts';
import { ANSWER, PROBE, runClient } from './client.ts';
import { cleanEnv, exported, recordedHome, vibeReplay } from './command.ts';
import { installedCopy } from './installed.ts';

const copy = installedCopy();
afterEach(copy.idle);
afterAll(removeScratch);

const SILENT = { status: 0, stdout: '', stderr: '' };
const cursorCommand = (home) =>
  JSON.parse(readFileSync(join(home, '.cursor/hooks.json'), 'utf8')).hooks.stop[0].command;
const inShell = (command, home, input = '') =>
  spawnSync('sh', ['-c', command], { env: cleanEnv(home), cwd: home, input, encoding: 'utf8' });

test('a turn of the real Claude Code succeeds with the hooks, and is archived and indexed', async () => {
  const where = { home: scratch(), cwd: scratch() };
  expect(copy.run(['hooks', 'install', '--client', 'claude-code'], where).status).toBe(0);
  const { stdout, stderr } = await runClient(['-p', PROBE, '--output-format', 'json'], where);
  const { result, session_id, num_turns } = JSON.parse(stdout);
  expect({ result, num_turns }).toEqual({ result: ANSWER, num_turns: 1 });
  expect(stderr).not.toMatch(/hook/i);
  expect(await copy.refreshed(where)).toMatchObject({ sessions: 1, errors: [] });
  expect(existsSync(join(where.home, '.cache/vibe-replay/index'))).toBe(true);
  rmSync(join(where.home, '.claude/projects'), { recursive: true });
  expect(JSON.stringify(exported([session_id], where).events)).toContain(ANSWER);
});

test('the real Claude Code finds the MCP entry, and keeps its own state when that is removed', async () => {
  const where = { home: scratch(), cwd: scratch() };
  expect(copy.run(['mcp', 'install', '--client', 'claude-code'], where).status).toBe(0);
  expect((await runClient(['mcp', 'get', 'vibe-replay'], where)).stdout).toContain(`${copy.script} mcp`);
  const state = () => JSON.parse(readFileSync(join(where.home, '.claude.json'), 'utf8'));
  const { mcpServers: _, ...own } = state();
  copy.run(['mcp', 'uninstall'], where);
  expect(state()).toEqual(own);
});

test('install does the clients that are present, says what is kept, and goes on past a broken file', () => {
  const home = scratch({ '.claude/settings.json': '{oops', '.cursor/argv.json': '{}' });
  const { status, stdout, stderr } = copy.run(['hooks', 'install'], { home });
  expect({ status, stdout }).toEqual({ status: 1, stdout: 'Cursor: installed in ~/.cursor/hooks.json\n' });
  expect(stderr).toMatch(/settings.json is left as it is.*search index.*unredacted/s);
  const states = copy.status({ home }).hooks.map(({ client, state }) => `${client} ${state}`);
  expect(states).toEqual(['claude-code unreadable', 'cursor installed', 'windsurf absent']);
  expect(copy.run(['hooks', 'install'], { home: scratch() })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/--client/),
  });
});

test('a burst of hooks with any input is silent, and archives every session', async () => {
  const home = recordedHome();
  copy.run(['hooks', 'install', '--client', 'cursor'], { home });
  for (const input of ['', '\ufeff{}', 'null', '{"transcript_path":"\\u0000"}', Buffer.alloc(300_000, 0xff)])
    expect(copy.run(['hooks', 'run', '--help', '--what', 'ever'], { home, input })).toMatchObject(SILENT);
  expect(inShell(cursorCommand(home), home)).toMatchObject(SILENT);
  const { sessions, errors } = await copy.refreshed({ home });
  expect(errors).toEqual([]);
  const { counts } = JSON.parse(vibeReplay(['archive', '--json'], { home }).stdout);
  expect(counts).toMatchObject({ added: 0, updated: 0, unchanged: sessions });
  expect(sessions).toBeGreaterThan(1);
});

test('a broken config fails no hook, and status tells of it', async () => {
  const home = writeFiles(recordedHome(), { '.config/vibe-replay/config.json': '{oops' });
  expect(copy.run(['hooks', 'run'], { home })).toMatchObject(SILENT);
  await copy.refreshed({ home });
  expect(copy.run(['hooks', 'status'], { home }).stdout).toMatch(/with errors:\n.*config\.json/);
});

test('a hook is silent when nothing can be written', () => {
  expect(copy.run(['hooks', 'run'], { home: scratch({ '.cache': 'a file' }) })).toMatchObject(SILENT);
});

test('a hook works from a folder that has been removed, with its input closed', async () => {
  const home = recordedHome();
  copy.run(['hooks', 'install', '--client', 'cursor'], { home });
  expect(inShell(`mkdir gone; cd gone; rmdir ../gone; exec <&-; ${cursorCommand(home)}`, home)).toMatchObject(SILENT);
  expect((await copy.refreshed({ home })).errors).toEqual([]);
});

test('once the script is gone its hook is silent, status says so, and installing repairs it', () => {
  const [home, old] = [scratch(), installedCopy()];
  old.run(['hooks', 'install', '--client', 'cursor'], { home });
  rmSync(old.root, { recursive: true });
  expect(inShell(cursorCommand(home), home)).toMatchObject(SILENT);
  expect(copy.run(['hooks', 'status'], { home })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`${old.script} is gone`),
  });
  expect(copy.run(['hooks', 'install'], { home }).stdout).toMatch(/^Cursor: repaired/);
  expect(copy.run(['hooks', 'status'], { home }).status).toBe(0);
});

test("from npx's cache, nothing is installed", () => {
  const [home, cached] = [scratch(), installedCopy('_npx/1f/node_modules/vibe-replay/dist')];
  for (const command of ['hooks', 'mcp'])
    expect(cached.run([command, 'install', '--client', 'cursor'], { home }).stderr).toMatch(/Install it first/);
  expect(existsSync(join(home, '.cursor'))).toBe(false);
});
