import { appendFileSync, cpSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  assistant,
  FIXTURES,
  hostAt,
  removeScratch,
  scratch,
  transcript,
  user,
  writeFiles,
} from '@vibe-replay/discovery/testing';
import { ownFiles } from '@vibe-replay/platform';
import { afterAll, expect, test } from 'vitest';
import { projectsFolder } from '../../discovery/src/assistants/claude-code/locate.ts';
import { ofCurrentProject } from '../../discovery/src/listing/filters.ts';
import { findSessions } from './catalogue.ts';

afterAll(removeScratch);

const session = (id, cwd, day = 1, more = []) =>
  transcript([user(`About ${id}`), assistant('Yes'), ...more], {
    sessionId: id,
    cwd,
    timestamp: `2026-01-0${day}T00:00:00.000Z`,
  });
const listed = async (host, filters?) => (await findSessions(host, filters)).listings;
const ids = (listings) => listings.map(({ id }) => id);

test('lists exactly the recorded sessions, under the titles that they load with', async () => {
  const home = scratch();
  cpSync(join(FIXTURES, 'claude-code'), join(home, '.claude'), { recursive: true });
  const expected = JSON.parse(readFileSync(join(FIXTURES, 'claude-code/expected.json'), 'utf8'));
  const listings = await listed(hostAt(home));
  expect(ids(listings).sort()).toEqual(ids(expected).sort());
  const titles = Object.fromEntries(listings.map(({ id, title }) => [id.slice(0, 8), title]));
  expect(titles).toMatchObject({
    b8e25d93: 'Summer sale naming',
    d3e0a7c1: 'Add discount codes to checkout',
    '01d1c0de': 'Shop questions',
    f1c7a3e9: 'What is the shipping fee?',
  });
});

test('takes each project from its records, never from the folder name', async () => {
  const home = scratch({
    '.claude/projects/-p-a-b/a.jsonl': session('a', '/p/a_b'),
    '.claude/projects/-p-a-b/b.jsonl': session('b', '/p/a/b', 2),
  });
  expect((await listed(hostAt(home))).map(({ project }) => project)).toEqual(['/p/a/b', '/p/a_b']);
});

test('CLAUDE_CONFIG_DIR replaces the default folder, commas and all', async () => {
  const home = scratch({
    '.claude/projects/p/a.jsonl': session('a', '/p'),
    'x,y/projects/p/b.jsonl': session('b', '/p'),
  });
  expect(ids(await listed(hostAt(home, { env: { CLAUDE_CONFIG_DIR: '~/x,y' } })))).toEqual(['b']);
});

test('follows a project folder that is a link, and survives one that loops', async () => {
  const home = scratch({ 'elsewhere/a.jsonl': session('a', '/p'), '.claude/projects/.keep': '' });
  symlinkSync(join(home, 'elsewhere'), join(home, '.claude/projects/linked'));
  symlinkSync('loop', join(home, '.claude/projects/loop'));
  expect(ids(await listed(hostAt(home)))).toEqual(['a']);
});

test("knows each platform's folders", () => {
  const windows = hostAt('C:\\Users\\Sam', { platform: 'win32', env: { LOCALAPPDATA: 'D:\\Local' } });
  expect(projectsFolder(windows)).toBe('C:\\Users\\Sam\\.claude\\projects');
  expect(ownFiles(windows)).toEqual({
    config: 'C:\\Users\\Sam\\AppData\\Roaming\\vibe-replay\\config.json',
    cache: 'D:\\Local\\vibe-replay',
    data: 'C:\\Users\\Sam\\AppData\\Roaming\\vibe-replay',
    catalogue: 'D:\\Local\\vibe-replay\\catalogue.json',
  });
  expect(ownFiles(hostAt('/Users/sam', { platform: 'darwin' })).catalogue).toBe(
    '/Users/sam/Library/Caches/vibe-replay/catalogue.json',
  );
  expect(ownFiles(hostAt('/home/sam', { env: { VIBE_REPLAY_HOME: '/own' } })).config).toBe('/own/config.json');
});

test('compares Windows projects without case', async () => {
  const home = scratch({
    '.claude/projects/p/a.jsonl': session('a', 'c:\\w\\app'),
    '.claude/projects/p/b.jsonl': session('b', 'C:\\w\\App', 2),
  });
  expect(ids(await listed(hostAt(home), { project: 'C:\\w\\app' }))).toEqual(['b', 'a']);
});

test('lists a session that moved to a worktree once, under its repository', async () => {
  const home = scratch({
    '.claude/projects/repo/a.jsonl': session('a', '/repo'),
    '.claude/projects/worktree/a.jsonl': session('a', '/repo/.claude/worktrees/x', 1, [user('Go on')]),
  });
  expect(await listed(hostAt(home))).toMatchObject([
    { id: 'a', project: '/repo', path: expect.stringContaining('worktree') },
  ]);
});

test('the current project is the innermost one around the working directory, and not the home folder', async () => {
  const home = scratch();
  writeFiles(home, {
    '.claude/projects/p/a.jsonl': session('a', `${home}/code`, 3),
    '.claude/projects/p/b.jsonl': session('b', `${home}/code/app`),
    '.claude/projects/p/c.jsonl': session('c', home),
  });
  const listings = await listed(hostAt(home));
  expect(ids(ofCurrentProject(listings, hostAt(home, { cwd: `${home}/code/app/src` })))).toEqual(['b']);
  expect(ofCurrentProject(listings, hostAt(home, { cwd: `${home}/other` }))).toEqual([]);
});

test('finds a title in the middle of a long file', async () => {
  const filler = assistant('x'.repeat(300_000));
  const home = scratch({
    '.claude/projects/p/a.jsonl': session('a', '/p', 1, [
      filler,
      { type: 'custom-title', customTitle: 'Named' },
      filler,
    ]),
  });
  expect((await listed(hostAt(home)))[0].title).toBe('Named');
});

test('the cache is private, notices a change, and is rebuilt when damaged', async () => {
  const home = scratch({ '.claude/projects/p/a.jsonl': session('a', '/p') });
  const host = hostAt(home);
  await listed(host);
  expect(statSync(ownFiles(host).catalogue).mode & 0o077).toBe(0);
  appendFileSync(join(home, '.claude/projects/p/a.jsonl'), '{"type":"ai-title","aiTitle":"Later"}\n');
  expect((await listed(host))[0].title).toBe('Later');
  appendFileSync(ownFiles(host).catalogue, 'junk');
  expect((await listed(host))[0].title).toBe('Later');
});
