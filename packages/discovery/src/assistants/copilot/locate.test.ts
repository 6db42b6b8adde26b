import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { afterAll, expect, test } from 'vitest';
import { openFile } from '../../listing/open.ts';
import { FIXTURES, hostAt, removeScratch, scratch } from '../../testing.ts';
import { formOf } from './locate.ts';
import { roots } from './places.ts';
import { CHATS, JSON_CHAT, LOG_CHAT, request } from './testing.ts';

afterAll(removeScratch);

const STORAGE = '.config/Code/User/workspaceStorage';
const chat = (sessionId, ...texts) => ({ sessionId, creationDate: 1e12, requests: texts.map((text) => request(text)) });

test.each([
  ['linux', '/home/a', '/home/a/.config/Code/User/workspaceStorage'],
  ['linux', '/home/a', '/home/a/.vscode-server/data/User/workspaceStorage'],
  ['linux', '/home/a', '/home/a/.config/Code - OSS/User/workspaceStorage'],
  ['linux', '/home/a', '/home/a/.devin-server/data/User/workspaceStorage'],
  ['darwin', '/Users/a', '/Users/a/Library/Application Support/Code - Insiders/User/workspaceStorage'],
  ['win32', 'C:\\Users\\a', 'C:\\Users\\a\\AppData\\Roaming\\Code\\User\\globalStorage\\emptyWindowChatSessions'],
])('on %s with the home %s it searches %s', (platform, home, root) => {
  expect(roots(hostAt(home, { platform }))).toContain(root);
});

test('each chat is listed once, from its log, and empty ones are not', async () => {
  const home = scratch({
    [`${STORAGE}/one/chatSessions/a.json`]: [chat('a', 'Stale')],
    [`${STORAGE}/one/chatSessions/a.jsonl`]: [{ kind: 0, v: chat('a', 'Fresh') }],
    [`${STORAGE}/two/chatSessions/a.json`]: [{ ...chat('a', 'Other words'), creationDate: 1 }],
    [`${STORAGE}/no-workspace/chatSessions/b.json`]: [chat('b', 'No folder')],
    [`${STORAGE}/two/chatSessions/c.json`]: [chat('c')],
    [`${STORAGE}/two/chatSessions/d.jsonl`]: '',
  });
  const { listings, bySource } = await findSessions(hostAt(home), { source: 'copilot' });
  expect(listings.map(({ title }) => title).sort()).toEqual(['Fresh', 'No folder', 'Other words']);
  expect(bySource[0].skipped.map(({ failed }) => failed)).toEqual([false, false]);
});

test.each([
  [{ folder: 'file:///c%3A/my%20app' }, 'c:\\my app', null],
  [{ folder: 'vscode-remote://ssh-remote%2Bbox/srv/app' }, '/srv/app', 'ssh box'],
  [{ workspace: 'file:///srv/all/all.code-workspace' }, '/srv/all', null],
])('the workspace %j names the project', async (workspace, project, remote) => {
  const folder = scratch({ 'workspace.json': [workspace], 'chatSessions/a.json': [chat('a', 'Hi')] });
  const [listing] = await openFile(join(folder, 'workspace.json'), hostAt(folder));
  expect(listing).toMatchObject({ id: 'a', project, remote });
  expect((await listing.parts()).map(({ path }) => basename(path))).toEqual(['a.json', 'workspace.json']);
});

test.each([LOG_CHAT, JSON_CHAT])('a renamed copy of %s is recognised', async (name) => {
  const folder = scratch({ 'copy.txt': readFileSync(join(CHATS, name)) });
  expect(await openFile(join(folder, 'copy.txt'), hostAt(folder))).toMatchObject([
    { source: 'copilot', id: name.split('.')[0], project: '/home/dev/tide-tables' },
  ]);
});

test('other files are not claimed', () => {
  const files = {
    api: [{ name: 'Calls', requests: [{ url: '/' }] }],
    nested: [{ type: 'tool', input: chat('a', 'Hi') }],
    binary: Buffer.from([0, 255, 123, 10]),
  };
  const folder = scratch(files);
  const paths = [...Object.keys(files).map((name) => join(folder, name)), join(FIXTURES, 'formats/export-1.json')];
  expect(paths.map(formOf)).toEqual([null, null, null, null]);
});
