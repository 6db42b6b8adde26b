import { appendFileSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { statsOf, titleOf } from '@vibe-replay/model';
import { filesBelow } from '@vibe-replay/platform';
import { afterAll, describe, expect, test } from 'vitest';
import { NO_PROGRESS } from '../../kit/source.ts';
import { FIXTURES, hostAt, removeScratch, scratch, writeFiles } from '../../testing.ts';
import { open, outline } from '../testing.ts';
import { recognise } from './locate.ts';
import { roots } from './places.ts';
import { meta, prompt, rolloutName, THREAD } from './testing.ts';

afterAll(removeScratch);

const HOME = join(FIXTURES, 'codex/home');
const [COMPRESSED] = filesBelow(join(FIXTURES, 'codex/compressed'));
const find = async (home) =>
  (
    await findSessions(hostAt(home, { env: { VIBE_REPLAY_HOME: join(home === HOME ? scratch() : home, 'own') } }), {
      source: 'codex',
    })
  ).listings;
const loadBytes = (bytes) => open(join(scratch({ copy: bytes }), 'copy'));

/** A zstd frame of uncompressed blocks, one for each record. */
function frame(records) {
  const blocks = records.map((record, index) => {
    const block = Buffer.from(`...${JSON.stringify(record)}\n`);
    block.writeUIntLE(((block.length - 3) << 3) | Number(index === records.length - 1), 0, 3);
    return block;
  });
  return Buffer.concat([Buffer.from('28b52ffd0040', 'hex'), ...blocks]);
}

describe('finding', () => {
  test.each([
    ['linux', '/home/dev', {}, '/home/dev/.codex/sessions'],
    ['darwin', '/Users/dev', {}, '/Users/dev/.codex/sessions'],
    ['win32', 'C:\\Users\\dev', {}, 'C:\\Users\\dev\\.codex\\sessions'],
    ['linux', '/home/dev', { CODEX_HOME: '~/work' }, '/home/dev/work/sessions'],
  ])('the folders on %s', (platform, home, env, sessions) => {
    expect(roots(hostAt(home, { platform, env }))).toEqual([sessions, sessions.replace(/sessions$/, 'archived_$&')]);
  });

  test('each thread is listed once, as it reads, and a copy of its parts reads the same', async () => {
    const counts = {};
    for (const listing of await find(HOME)) {
      const session = await listing.load(NO_PROGRESS);
      const { prompts, toolCalls } = statsOf(session);
      counts[session.id] = { prompts, toolCalls };
      expect(listing).toMatchObject({
        id: session.id,
        title: titleOf(session),
        project: session.project,
        updatedAt: session.updatedAt,
      });
      const parts = (await listing.parts()).map(({ path }) => [relative(HOME, path), readFileSync(path)]);
      expect(await open(join(scratch(Object.fromEntries(parts)), relative(HOME, listing.path)))).toEqual(session);
    }
    expect(JSON.parse(readFileSync(join(FIXTURES, 'codex/expected.json'), 'utf8'))).toMatchObject(counts);
    expect(Object.keys(counts)).toHaveLength(6);
  });

  test('a plain file wins over its compressed twin, and archived threads are found', async () => {
    const other = THREAD.replace(/1$/, '2');
    const home = scratch({
      [`.codex/sessions/${rolloutName()}`]: [meta(), ...prompt('plain')],
      [`.codex/sessions/${rolloutName()}.zst`]: frame([meta(), ...prompt('stale')]),
      [`.codex/archived_sessions/${rolloutName(other)}.zst`]: frame([meta({ id: other }), ...prompt('archived')]),
    });
    expect((await find(home)).map(({ title, updatedAt }) => [title, updatedAt]).sort()).toEqual([
      ['archived', meta().timestamp],
      ['plain', meta().timestamp],
    ]);
  });

  test('a sub-agent is listed for as long as its parent is missing', async () => {
    const child = THREAD.replace(/1$/, '2');
    const home = scratch({
      [`.codex/sessions/${rolloutName(child)}`]: [meta({ id: child, parent_thread_id: THREAD }), ...prompt('Count')],
    });
    expect(await find(home)).toMatchObject([{ id: child, title: 'Count' }]);
    writeFiles(home, { [`.codex/archived_sessions/${rolloutName()}`]: [meta(), ...prompt('a')] });
    expect(await find(home)).toMatchObject([{ id: THREAD }]);
  });

  test.each([
    ['https://me:p@ss/word@git.test/a/b.git?token=t', 'https://git.test/a/b.git'],
    ['https://token@git.test/a/b', 'https://git.test/a/b'],
    ['git@git.test:a/b.git', 'git@git.test:a/b.git'],
  ])('the remote %s has no credentials', async (repository_url, remote) => {
    const records = [meta({ git: { repository_url } }), ...prompt('a')];
    const [listing] = await find(scratch({ [`.codex/sessions/${rolloutName()}`]: records }));
    expect([listing.remote, (await listing.load(NO_PROGRESS)).remote]).toEqual([remote, remote]);
  });

  test('a stamp changes with the thread’s name and sub-agents, and not with another’s name', async () => {
    const home = scratch({ [`.codex/sessions/${rolloutName()}`]: [meta(), ...prompt('a')] });
    const name = (id) =>
      appendFileSync(join(home, '.codex/session_index.jsonl'), `{"id":"${id}","thread_name":"Named"}\n`);
    const stamp = async () => (await find(home))[0].stamp();
    const unnamed = await stamp();
    name(THREAD);
    const named = await stamp();
    name('another');
    expect([await stamp(), (await find(home))[0].title]).toEqual([named, 'Named']);
    const child = rolloutName(THREAD.replace(/1$/, '2'), '2026-03-09');
    writeFiles(home, { [`.codex/archived_sessions/${child}`]: [meta({ id: 'child', parent_thread_id: THREAD })] });
    expect(new Set([unnamed, named, await stamp()]).size).toBe(3);
  });
});

describe('recognising', () => {
  test('the file from before a revert opens the whole thread', async () => {
    const [before, after] = filesBelow(HOME).filter((path) => path.includes('01a2ad06-2555'));
    expect(recognise(before)).toBe(after);
  });

  test('a renamed copy is known by its content, compressed or without its first line', async () => {
    expect((await loadBytes(readFileSync(COMPRESSED))).id).toBe('01a2abca-bb0b-7e81-bc58-64717fd776f6');
    expect(outline((await loadBytes(prompt('a'))).events)).toEqual(['a']);
  });

  test('no other file is claimed', () => {
    const foreign = scratch({
      exec: [{ type: 'thread.started', thread_id: THREAD }],
      quoted: [{ type: 'note', text: meta() }],
      packed: frame([{ type: 'note' }]),
      noise: Buffer.from('28b52ffdffffffffffffffffffffffffffffffffff', 'hex'),
    });
    const paths = [foreign, ...['claude-code', 'edge', 'formats'].map((name) => join(FIXTURES, name))];
    expect(paths.flatMap((folder) => filesBelow(folder)).filter(recognise)).toEqual([]);
  });
});

describe('compressed files', () => {
  test('one that is cut short keeps what came before', async () => {
    const session = await loadBytes(frame([meta(), ...prompt('kept'), ...prompt('lost')]).subarray(0, -200));
    expect(session.events[0].text).toBe('kept');
    expect(session.warnings).toEqual([expect.stringContaining('compressed data is damaged')]);
  });

  test('a stated size over the limit is refused', async () => {
    const stated = Buffer.from('28b52ffd8040000000f0', 'hex');
    const bytes = Buffer.concat([stated, frame([meta(), ...prompt('a')]).subarray(6)]);
    await expect(loadBytes(bytes)).rejects.toThrow(/inflate to more than the limit of 2 GB/);
  });

  /** A frame that states no size, in which each block is a run of 128 kB. */
  const runs = (count, window = '58') =>
    Buffer.from(`28b52ffd00${window}${'02001078'.repeat(count - 1)}03001078`, 'hex');
  const skippable = Buffer.from('502a4d18020000000000', 'hex');

  test.each([
    ['one frame', [runs(16_000)]],
    ['several frames', [runs(8000), skippable, runs(8000)]],
  ])('a size over the limit that is not stated is refused, in %s', async (_, frames) => {
    const bytes = Buffer.concat([frame([meta(), ...prompt('a')]), ...frames]);
    await expect(loadBytes(bytes)).rejects.toThrow(/inflate to more than the limit of 2 GB/);
  });

  test('a window of 8 MiB is read, and a wider one refused', async () => {
    const withWindow = (window) => loadBytes(Buffer.concat([frame([meta(), ...prompt('a')]), runs(1, window)]));
    expect((await withWindow('68')).events[0].text).toBe('a');
    await expect(withWindow('a0')).rejects.toThrow(/window over the limit/);
  });
});
