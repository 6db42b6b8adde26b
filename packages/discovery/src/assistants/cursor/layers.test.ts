import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { afterAll, expect, test } from 'vitest';
import { writerOn } from '../../../../platform/src/sqlite/testing.ts';
import { hostAt, removeScratch, scratch, transcript, user } from '../../testing.ts';
import { outline } from '../testing.ts';
import { rootsOf } from './locate.ts';
import { readChat } from './read.ts';
import { asked, chatRows, EDITOR_SCHEMA, GLOBAL, listed, loaded, said, writeEditor, writeStore } from './testing.ts';

afterAll(removeScratch);

const transcriptOf = (id) => ({
  [`.cursor/projects/p/agent-transcripts/${id}/${id}.jsonl`]: [
    { role: 'user', message: { content: 'from the transcript' } },
  ],
});

test('a chat in two layers is listed once and read from the database', async () => {
  const home = scratch(transcriptOf('chat'));
  await writeEditor(home, chatRows('chat', [asked('from the database'), said('b')]));
  expect(await listed(home)).toHaveLength(1);
  expect(outline((await loaded(home)).events)).toEqual(['from the database', 'b']);
});

test('the transcript stands in where the database has lost every message, or the store its root', async () => {
  const home = scratch({ ...transcriptOf('chat'), ...transcriptOf('cli') });
  await writeEditor(home, {
    'composerData:chat': { name: 'Named', fullConversationHeadersOnly: [{ bubbleId: 'gone' }] },
  });
  await writeStore(home, 'cli', '/srv/app', () => ({}), { latestRootBlobId: 'ff' });
  const session = await loaded(home, 'chat');
  expect(session).toMatchObject({
    title: 'Named',
    events: [{ text: 'from the transcript' }],
    warnings: [expect.stringContaining('none of this chat')],
  });
  expect(session.notes[0]).toContain('transcript');
  expect(await loaded(home, 'cli')).toMatchObject({
    events: [{ text: 'from the transcript' }],
    warnings: [expect.stringContaining('store.db')],
  });
});

test('an empty editor row still names and places its transcript', async () => {
  const home = scratch(transcriptOf('chat'));
  await writeEditor(home, {
    'composerData:chat': { name: 'Named', workspaceIdentifier: { uri: 'vscode-remote://ssh-remote+box/app' } },
  });
  expect(await listed(home)).toMatchObject([{ title: 'Named', project: '/app', remote: 'ssh box' }]);
});

test('a corrupt database is named, and the other sources still list', async () => {
  const home = scratch({
    ...transcriptOf('t'),
    [GLOBAL]: 'SQLite format 3\0'.padEnd(5000, 'x'),
    '.claude/projects/p/a.jsonl': transcript([user('a')]),
  });
  const { listings, bySource } = await findSessions(hostAt(home));
  expect(listings.map(({ source }) => source).sort()).toEqual(['claude-code', 'cursor']);
  expect(bySource[1].skipped).toEqual([
    { path: join(home, GLOBAL), reason: expect.stringContaining('corrupt'), failed: true },
  ]);
});

test("knows each platform's folders, and Cursor's variables", () => {
  expect(rootsOf(hostAt('/Users/sam', { platform: 'darwin' })).editors).toEqual([
    '/Users/sam/Library/Application Support/Cursor/User/globalStorage/state.vscdb',
  ]);
  expect(rootsOf(hostAt('C:\\Users\\Sam', { platform: 'win32', env: { APPDATA: 'D:\\Roaming' } }))).toMatchObject({
    editors: ['D:\\Roaming\\Cursor\\User\\globalStorage\\state.vscdb'],
    projects: ['C:\\Users\\Sam\\.cursor\\projects'],
  });
  expect(rootsOf(hostAt('/h', { env: { XDG_CONFIG_HOME: '/x' } }))).toMatchObject({
    editors: ['/x/Cursor/User/globalStorage/state.vscdb'],
    stores: expect.arrayContaining(['/h/.cursor/chats', '/x/cursor/chats']),
    projects: ['/h/.cursor/projects'],
  });
  const env = { CURSOR_DB_PATH: '/db', CURSOR_CONFIG_DIR: '/config', CURSOR_DATA_DIR: '/data' };
  expect(rootsOf(hostAt('/h', { env }))).toEqual({
    editors: ['/db'],
    stores: ['/config/chats', '/config/acp-sessions'],
    projects: ['/data/projects'],
  });
});

test('from WSL, the editor is found on the Windows side under any name', () => {
  const users = scratch({ 'Other Name/AppData/Roaming/Cursor/.keep': '', 'Public/.keep': '' });
  expect(rootsOf(hostAt('/home/sam', { env: { WSL_DISTRO_NAME: 'Ubuntu' } }), users).editors.slice(1)).toEqual([
    join(users, 'Other Name/AppData/Roaming/Cursor/User/globalStorage/state.vscdb'),
  ]);
});

async function liveEditor(journalMode) {
  const home = scratch();
  mkdirSync(dirname(join(home, GLOBAL)), { recursive: true });
  const write = writerOn(join(home, GLOBAL), journalMode);
  await write(EDITOR_SCHEMA.replaceAll('\n', ' '));
  return { home, write };
}

test('the cache notices a chat that is only in the log', async () => {
  const { home, write } = await liveEditor('wal');
  expect(await listed(home)).toEqual([]);
  await write(`INSERT INTO cursorDiskKV VALUES ('bubbleId:new:1', '{"type":1,"text":"Fresh"}')`);
  expect(await listed(home)).toMatchObject([{ title: 'Fresh' }]);
});

test.each([
  ['wal', 'linux'],
  ['wal', 'win32'],
  ['delete', 'linux'],
])('while a writer commits and checkpoints in %s mode, no chat read as on %s is torn', async (mode, platform) => {
  const { home, write } = await liveEditor(mode);
  await write('churn');
  const [listing] = await listed(home);
  const generations = new Set();
  while (generations.size < 25) {
    const chat = { ...listing, layer: 'editor' };
    const { title, events, warnings } = await readChat([chat], chat, hostAt(home, { platform }));
    // Every bubble names its generation and how many bubbles that generation has.
    expect([warnings, new Set(events.map(({ text }) => text.split(' x')[0]))]).toEqual([
      [],
      new Set([`${title} ${events.length}`]),
    ]);
    generations.add(title);
  }
});
