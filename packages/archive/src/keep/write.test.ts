import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { NO_PROGRESS, openFile } from '@vibe-replay/discovery';
import {
  assistant,
  hostAt,
  removeScratch,
  SESSION_ID,
  scratch,
  transcript,
  user,
  writeFiles,
} from '@vibe-replay/discovery/testing';
import { afterAll, describe, expect, test } from 'vitest';
import { asked, chatRows, GLOBAL, said, writeEditor } from '../../../discovery/src/assistants/cursor/testing.ts';
import {
  archived,
  archiveFiles,
  chat,
  contents,
  listed,
  loaded,
  MAIN,
  PROJECT,
  SIDE,
  spoken,
  spokenInCopies,
} from '../testing.ts';
import { withContent } from './file-content.ts';
import { archiveSessions } from './write.ts';

afterAll(removeScratch);

const remove = (home, path = '.claude') => rmSync(join(home, path), { recursive: true });

test('gunzip gives back the exact bytes of a large binary file and an empty one', async () => {
  const bytes = randomBytes(9_000_000);
  const home = scratch({ [MAIN]: chat('a', 'b'), [SIDE]: bytes, [`${SIDE}.empty`]: '' });
  expect(await archived(home)).toEqual(['added']);
  const plain = archiveFiles(home, '.gz').map((path) => execFileSync('gunzip', ['-c', path], { maxBuffer: 1e8 }));
  for (const each of [bytes, Buffer.alloc(0), readFileSync(join(home, MAIN))])
    expect(plain.filter((found) => found.equals(each))).toHaveLength(1);
  for (const path of archiveFiles(home, '')) expect(statSync(path).mode & 0o077).toBe(0);
});

test('a session that grew replaces its copy, and its unchanged files are not written again', async () => {
  const home = scratch({ [MAIN]: chat('a', 'b'), [SIDE]: 'side' });
  const inodes = () => archiveFiles(home, '.gz').map((path) => `${path} ${statSync(path).ino}`);
  await archived(home);
  const before = inodes();
  expect([await archived(home), inodes()]).toEqual([['unchanged'], before]);
  writeFiles(home, { [MAIN]: chat('a', 'b', 'c', 'd'), [SIDE]: 'side' });
  expect(await archived(home)).toEqual(['updated']);
  expect(
    inodes()
      .map((each) => before.includes(each))
      .sort(),
  ).toEqual([false, true]);
  remove(home);
  expect(await spoken(home)).toEqual(['a', 'b', 'c', 'd']);
  expect(await archived(home)).toEqual(['gone']);
});

test('a file that grows while it is read is taken as it was when opened', () => {
  const path = join(scratch({ file: 'start' }), 'file');
  const text = withContent({ path }, ({ chunks }) => {
    appendFileSync(path, ' and more');
    return Buffer.concat([...chunks()]).toString();
  });
  expect(text).toBe('start');
});

test('a live session wins a tie, and once it is gone the archived one has its stamp', async () => {
  const home = scratch({ [MAIN]: chat('a', 'b') });
  await archived(home);
  const [live, ...others] = await listed(home);
  const stamp = live.stamp();
  expect([live.archived, others]).toEqual([undefined, []]);
  remove(home);
  const [kept] = await listed(home);
  expect([kept.archived, kept.host, kept.stamp(), kept.project]).toEqual([true, undefined, stamp, '/srv/app']);
  expect((await findSessions(hostAt(home), { source: 'cursor' })).listings).toEqual([]);
});

test('a shortened session is read as it last was, before and after it is archived again', async () => {
  const home = scratch({ [MAIN]: chat('a', 'b', 'c', 'd') });
  await archived(home);
  writeFiles(home, { [MAIN]: chat('a', 'other') });
  expect(await spoken(home)).toEqual(['a', 'other']);
  expect([await archived(home), await archived(home)]).toEqual([['diverged'], ['unchanged']]);
  expect(contents(home)).toContainEqual(readFileSync(join(home, MAIN)));
  remove(home);
  expect(await spoken(home)).toEqual(['a', 'other']);
  expect(await spokenInCopies(home)).toEqual([
    ['a', 'b', 'c', 'd'],
    ['a', 'other'],
  ]);
});

test('a session that gets its lost end back is live again', async () => {
  const home = scratch();
  for (const texts of ['abcd', 'ab', 'abcd']) await archived(writeFiles(home, { [MAIN]: chat(...texts) }));
  expect([(await listed(home))[0].archived, contents(home).length]).toEqual([undefined, 1]);
});

test('a longer rewrite keeps the earlier copy only if it lost some of the conversation', async () => {
  const home = scratch({ [MAIN]: chat('a', 'b') });
  await archived(home);
  writeFiles(home, { [MAIN]: [{ type: 'ai-title', aiTitle: 'First' }, ...chat('a', 'b', 'c')] });
  expect([await archived(home), contents(home).length]).toEqual([['updated'], 1]);
  const earlier = readFileSync(join(home, MAIN));
  writeFiles(home, { [MAIN]: chat('v', 'w', 'x', 'y', 'z') });
  expect(await archived(home)).toEqual(['diverged']);
  expect(contents(home)).toContainEqual(earlier);
});

test('a shorter title is taken up, though the files are then smaller', async () => {
  const file = `${PROJECT}/${SESSION_ID}/custom-title.json`;
  const home = scratch({ [MAIN]: chat('a', 'b'), [file]: '{"customTitle":"A long title"}' });
  await archived(home);
  writeFiles(home, { [file]: '{"customTitle":"Short"}' });
  await archived(home);
  remove(home);
  expect(await listed(home)).toMatchObject([{ title: 'Short' }]);
});

test('a side file stays when it vanishes, also if the session then moves', async () => {
  const home = scratch({ [MAIN]: chat('a', 'b'), [SIDE]: 'side' });
  await archived(home);
  remove(home, SIDE);
  writeFiles(home, { [MAIN]: chat('a', 'b', 'c') });
  await archived(home);
  expect(contents(home).map(String)).toContain('side');
  renameSync(join(home, PROJECT), join(home, `${PROJECT}-worktree`));
  await archived(home);
  expect(contents(home).map(String)).toContain('side');
});

test('a linked output file, which reading refuses, is not copied', async () => {
  const home = scratch({ [MAIN]: chat('a', 'b'), [SIDE]: 'side', elsewhere: 'NOT OURS' });
  symlinkSync(join(home, 'elsewhere'), join(home, `${SIDE}.link`));
  await archived(home);
  expect(contents(home).join()).not.toContain('NOT OURS');
});

test('a title that client 2.0 wrote into another file outlives that file', async () => {
  const summary = { type: 'summary', summary: 'Borrowed', leafUuid: 'u1' };
  const home = scratch({ [MAIN]: chat('a', 'b'), [`${PROJECT}/other.jsonl`]: [summary] });
  await archived(home);
  remove(home, `${PROJECT}/other.jsonl`);
  await archived(home);
  remove(home);
  expect([(await listed(home))[0].title, (await loaded(home)).title]).toEqual(['Borrowed', 'Borrowed']);
});

test('a file given by its path is described as a listed one is', async () => {
  const home = scratch({ 'a.jsonl': transcript([user('Hello'), assistant('b')]) });
  await archiveSessions(await openFile(join(home, 'a.jsonl'), hostAt(home)), hostAt(home), NO_PROGRESS);
  expect(await listed(home)).toMatchObject([{ id: SESSION_ID, title: 'Hello', project: '/srv/app', archived: true }]);
});

test('a cut copy is made again, and an entry that cannot be read is left alone', async () => {
  const home = scratch({ [MAIN]: chat('a', 'b') });
  await archived(home);
  truncateSync(archiveFiles(home, '.gz')[0], 10);
  await archived(home);
  expect(contents(home)).toEqual([readFileSync(join(home, MAIN))]);
  const [entry] = archiveFiles(home, '.json');
  for (const text of ['{"version":2}', '{']) {
    writeFileSync(entry, text);
    expect([await archived(home), readFileSync(entry, 'utf8'), contents(home).length]).toEqual([['failed'], text, 1]);
  }
});

test('two machines of one name share a folder, and each lists the session once', async () => {
  const config = { '.config/vibe-replay/config.json': JSON.stringify({ archive: scratch() }) };
  const [one, two] = [chat('a', 'b'), chat('a', 'b', 'c')].map((lines) => scratch({ ...config, [MAIN]: lines }));
  expect([await archived(one), await archived(two)]).toEqual([['added'], ['added']]);
  expect(archiveFiles(one, '.json')).toHaveLength(2);
  remove(two);
  expect(await spoken(one)).toEqual(['a', 'b']);
  remove(one);
  expect(await listed(one)).toMatchObject([{ archived: true, host: hostname() }]);
  expect(await listed(two)).toMatchObject([{ archived: true, host: undefined }]);
  expect(await spoken(one)).toEqual(['a', 'b', 'c']);
});

test('naming another folder does not hide the default one', async () => {
  const home = scratch({ [MAIN]: chat('a', 'b') });
  await archived(home);
  remove(home);
  writeFiles(home, { '.config/vibe-replay/config.json': '{"archive":"~/synced"}' });
  expect(await spoken(home)).toEqual(['a', 'b']);
});

describe('Cursor', () => {
  const TRANSCRIPT = '.cursor/projects/p/agent-transcripts/mine.jsonl';
  const poorer = { [TRANSCRIPT]: [{ role: 'user', message: { content: 'poorer' } }] };
  const headers = [
    { composerId: 'mine', name: 'Mine', workspaceIdentifier: { uri: 'vscode-remote://ssh-remote+box/app' } },
    { composerId: 'child', subagentInfo: { parentComposerId: 'mine' } },
    { composerId: 'mine2', name: 'NOT-MINE' },
  ];
  const write = (home, bubbles, other = 'NOT-MINE') =>
    writeEditor(
      home,
      {
        ...chatRows('mine', bubbles, { lastUpdatedAt: 1.8e12 }),
        ...chatRows('child', [asked('brief'), said('from the child')]),
        ...chatRows('mine2', [asked(other)]),
        'composer.content.9': 'NOT-MINE',
      },
      { items: { 'composer.composerHeaders': { allComposers: headers } } },
    );
  const archiveMine = async (home) =>
    (
      await archiveSessions(
        (await findSessions(hostAt(home), { idPrefix: 'mine' })).listings.filter(({ id }) => id === 'mine'),
        hostAt(home),
        NO_PROGRESS,
      )
    ).sessions[0].outcome;

  test('a chat keeps its sub-agent and place, and nothing of other chats or the login', async () => {
    const home = scratch(poorer);
    await write(home, [asked('a'), said('b')]);
    const live = await loaded(home, 'mine');
    await archiveMine(home);
    expect(contents(home).join()).not.toMatch(/NOT-MINE|LOGIN-TOKEN/);
    await write(home, [asked('a'), said('b')], 'another chat changed');
    expect(await archiveMine(home)).toBe('unchanged');
    for (const path of ['.config', '.cursor']) remove(home, path);
    expect(await loaded(home, 'mine')).toEqual(live);
    expect(live).toMatchObject({ title: 'Mine', project: '/app', remote: 'ssh box' });
    expect(JSON.stringify(live)).toContain('from the child');
  });

  test('a chat that lost a message keeps it in its earlier copy', async () => {
    const home = scratch();
    await write(home, [asked('a'), said('b'), asked('c')]);
    await archiveMine(home);
    await write(home, [asked('a'), said('b')]);
    expect(await archiveMine(home)).toBe('diverged');
    expect(await spoken(home, 'mine')).not.toContain('c');
    expect((await spokenInCopies(home))[0]).toContain('c');
  });

  test('a growing chat has one copy, which stays beside the transcript once the database has lost it', async () => {
    const home = scratch(poorer);
    await write(home, [asked('a'), said('b')]);
    await archiveMine(home);
    await write(home, [asked('a'), said('b, finished'), asked('c')]);
    expect([await archiveMine(home), contents(home).length]).toEqual(['updated', 2]);
    remove(home, GLOBAL);
    utimesSync(join(home, TRANSCRIPT), 1.9e9, 1.9e9);
    expect(await archiveMine(home)).toBe('diverged');
    expect(await spoken(home, 'mine')).toEqual(['poorer']);
    expect((await spokenInCopies(home))[0]).toContain('b, finished');
  });
});
