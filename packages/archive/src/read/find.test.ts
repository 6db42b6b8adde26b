import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { FIXTURES, hostAt, removeScratch, scratch } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { NO_PROGRESS } from '../../../discovery/src/kit/source.ts';
import { gzipPath } from '../entry.ts';
import { mirrorsFolder } from './mirror.ts';
import { findInArchives } from './search.ts';

afterAll(removeScratch);

const FROZEN = join(FIXTURES, 'formats', 'archive-1');

/** The frozen Claude Code session, after `change` has had its copy and its entry's path. */
function altered(change) {
  const [folder, host] = [scratch(), hostAt(scratch())];
  cpSync(FROZEN, folder, { recursive: true });
  const { path } = findInArchives([folder], host).listings.find(({ source }) => source === 'claude-code');
  const entry = JSON.parse(readFileSync(path, 'utf8'));
  change(entry.copies[0], path);
  writeFileSync(path, JSON.stringify(entry));
  const found = findInArchives([folder], host);
  return { ...found, host, load: () => found.listings.find((each) => each.path === path).load(NO_PROGRESS) };
}

test('an archive of version 1, from a Windows machine, still opens', async () => {
  const host = hostAt(scratch());
  const { listings, skipped } = findInArchives([FROZEN], host);
  expect([skipped, listings.map((each) => each.host)]).toEqual([[], ['laptop', 'laptop']]);
  const [claude, cursor] = await Promise.all(listings.map((listing) => listing.load(NO_PROGRESS)));
  expect(claude).toMatchObject({
    title: 'Frozen title',
    events: [{ text: 'Frozen prompt' }, { text: 'Frozen reply' }],
  });
  expect(cursor).toMatchObject({
    title: 'Frozen chat',
    project: '/app',
    remote: 'ssh box',
    events: [{ text: 'Asked' }, { text: 'Said' }],
  });
  expect(readdirSync(mirrorsFolder(host))).toEqual([]);
});

test('no path in an entry leads out of the mirror', async () => {
  const outside = join(scratch(), 'written');
  const { load, host } = altered(({ files }) => {
    for (const path of [outside, '../'.repeat(20) + outside, `C:\\${'..\\'.repeat(20)}${outside}`, '../beside'])
      files.push({ ...files[0], path });
  });
  await load();
  expect([existsSync(outside), readdirSync(mirrorsFolder(host))]).toEqual([false, []]);
});

test.each([
  ['more than it declares', gzipSync(Buffer.alloc(5_000_000))],
  ['other bytes', gzipSync('{}')],
  ['no gzip', Buffer.from('plain')],
])('content that holds %s is refused, and leaves nothing behind', async (_, bytes) => {
  const { load, host } = altered(({ files }, path) => writeFileSync(gzipPath(path, files[0].sha256), bytes));
  await expect(load()).rejects.toThrow('damaged');
  expect(readdirSync(mirrorsFolder(host))).toEqual([]);
});

test('a session over the limit, or not yet synced, says so', async () => {
  await expect(altered(({ files }) => Object.assign(files[0], { size: 3e9 })).load()).rejects.toThrow('limit of 2 GB');
  const withLargeSideFile = ({ files }) => files.push({ ...files[0], path: 'side', size: 1e11 });
  await expect(altered(withLargeSideFile).load()).rejects.toThrow('limit of 10 GB');
  await expect(altered(({ files }) => Object.assign(files[0], { sha256: '0'.repeat(64) })).load()).rejects.toThrow(
    'synced',
  );
});

test('a damaged entry is named, and the others still list', () => {
  const { listings, skipped } = altered(({ files }) => Object.assign(files[0], { sha256: '../other' }));
  expect(listings).toHaveLength(1);
  expect(skipped).toMatchObject([{ reason: expect.stringContaining('damaged'), failed: true }]);
});

test('listing removes the mirror of a killed run, and not that of a running one', () => {
  const dead = spawnSync(process.execPath, ['-e', '0']).pid;
  const mirrors = '.cache/vibe-replay/mirrors';
  const host = hostAt(scratch({ [`${mirrors}/${dead}-a/file`]: '', [`${mirrors}/${process.pid}-a/file`]: '' }));
  findInArchives([FROZEN], host);
  expect(readdirSync(mirrorsFolder(host))).toEqual([`${process.pid}-a`]);
});
