import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch } from '../../../discovery/src/testing.ts';
import { LiveDatabase } from './database.ts';
import { writerOn } from './testing.ts';

afterAll(removeScratch);

const rows = (path, sql = 'SELECT n FROM t ORDER BY n') =>
  LiveDatabase.use(path, 'linux', (database) => database.read((query) => query(sql).flat()), 100);

async function written(journalMode) {
  const path = join(scratch(), 'test.db');
  const write = writerOn(path, journalMode);
  await write('CREATE TABLE t (n INTEGER PRIMARY KEY, filler); INSERT INTO t VALUES (1, NULL)');
  return { path, write };
}

const fill = (count) =>
  `WITH RECURSIVE c(n) AS (SELECT 10 UNION ALL SELECT n + 1 FROM c WHERE n < ${count}) INSERT INTO t SELECT n, randomblob(3000) FROM c`;

test('sees rows that are only in the log, through a link too, and changes nothing on disk', async () => {
  const { path } = await written('wal');
  const folder = () => readdirSync(dirname(path)).map((name) => [name, readFileSync(join(dirname(path), name))]);
  const before = folder();
  const link = join(scratch(), 'link.db');
  symlinkSync(path, link);
  expect([await rows(path), await rows(link)]).toEqual([[1], [1]]);
  expect(folder()).toEqual(before);
});

test('creates no file beside a closed database in WAL mode', async () => {
  const { path, write } = await written('wal');
  await write('PRAGMA wal_checkpoint(truncate)');
  const copy = join(scratch({ 'copy.db': readFileSync(path) }), 'copy.db');
  expect(await rows(copy)).toEqual([1]);
  expect(readdirSync(dirname(copy))).toEqual(['copy.db']);
});

test('ignores frames that are not committed, are left from an older log, or fail their checksum', async () => {
  const { path, write } = await written('wal');
  await write(`${fill(50)}; DELETE FROM t WHERE n > 1; PRAGMA wal_checkpoint(restart); INSERT INTO t VALUES (2, NULL)`);
  expect(await rows(path)).toEqual([1, 2]);
  await write('PRAGMA wal_checkpoint(truncate); INSERT INTO t VALUES (3, NULL); INSERT INTO t VALUES (4, NULL)');
  const log = readFileSync(`${path}-wal`);
  log[log.length - 1] ^= 1;
  expect(await rows(join(scratch({ 'copy.db': readFileSync(path), 'copy.db-wal': log }), 'copy.db'))).toEqual([
    1, 2, 3,
  ]);
  await write(`PRAGMA cache_size = 1; BEGIN; ${fill(200)}`);
  expect(statSync(`${path}-wal`).size).toBeGreaterThan(100_000);
  expect(await rows(path)).toEqual([1, 2, 3, 4]);
});

test('reads a few pages of a file that would not fit in a buffer', async () => {
  const { path, write } = await written('delete');
  await write(fill(5000));
  truncateSync(path, 5 * 2 ** 30);
  const [found, bytes] = await LiveDatabase.use(path, 'linux', (database) =>
    database.read((query) => [query('SELECT n FROM t WHERE n = 4000'), database.bytesRead]),
  );
  expect(found).toEqual([[4000]]);
  expect(bytes).toBeLessThan(50_000);
});

test.each([
  ['wal', 'linux'],
  ['wal', 'win32'],
  ['delete', 'linux'],
])('in %s mode on %s, a read that a checkpoint or commit ran into is made again', async (mode, platform) => {
  const { path, write } = await written(mode);
  await write(`${fill(50)}; PRAGMA wal_checkpoint(truncate); INSERT INTO t VALUES (2, NULL)`);
  const change =
    'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript("DELETE FROM t WHERE n > 2; PRAGMA wal_checkpoint")';
  let tries = 0;
  const counts = await LiveDatabase.use(path, platform, (database) =>
    database.read((query) => {
      const count = () => query('SELECT count(*) FROM t')[0][0];
      const before = count();
      if (tries++ === 0) execFileSync('python3', ['-c', change, path]);
      return [before, count()];
    }),
  );
  expect([counts, tries]).toEqual([[2, 2], 2]);
});

test('a write that does not finish is named as busy', async () => {
  const { path, write } = await written('delete');
  await write(`PRAGMA cache_size = 1; BEGIN; ${fill(200)}`);
  await expect(rows(path)).rejects.toThrow(/is busy/);
});

test.each([
  ['cut short', (bytes) => bytes.subarray(0, 9000)],
  ['overwritten', (bytes) => bytes.fill(7, 100)],
  ['not a database', () => Buffer.from('plain text '.repeat(100))],
])('a file that is %s is named as corrupt', async (_, damage) => {
  const { path, write } = await written('delete');
  await write(fill(50));
  const copy = join(scratch(), 'copy.db');
  writeFileSync(copy, damage(readFileSync(path)));
  await expect(rows(copy)).rejects.toThrow(/is corrupt/);
});
