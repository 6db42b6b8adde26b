import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch } from '../../../discovery/src/testing.ts';
import { LiveDatabase } from './database.ts';
import { writerOn } from './testing.ts';

afterAll(removeScratch);

const SELECT = 'SELECT n, length(text), substr(text, -8) FROM t ORDER BY n';
const ASK_SQLITE = `import json, sqlite3, sys
print(json.dumps([sqlite3.connect(path).execute("${SELECT}").fetchall() for path in sys.argv[1:]]))`;

const insert = fc
  .tuple(fc.nat(20), fc.nat(9000))
  .map(([n, size]) => `REPLACE INTO t VALUES (${n}, hex(zeroblob(${size})) || ${size})`);
const statement = fc.oneof(
  { arbitrary: insert, weight: 4 },
  fc.nat(20).map((n) => `DELETE FROM t WHERE n > ${n}`),
  fc.tuple(insert, insert, fc.constantFrom('COMMIT', 'ROLLBACK')).map((steps) => `BEGIN; ${steps.join('; ')}`),
  fc.constant('VACUUM'),
  // The write starts the log afresh, over its old frames.
  insert.map((write) => `PRAGMA wal_checkpoint(restart); ${write}; REPLACE INTO t VALUES (99, random())`),
);

test.each([512, 4096, 65536])(
  'with pages of %i bytes, any log reads as in SQLite: whole, cut or damaged',
  async (size) => {
    const path = join(scratch(), 'test.db');
    const write = writerOn(path, 'delete');
    await write(`PRAGMA page_size = ${size}; CREATE TABLE t (n INTEGER PRIMARY KEY, text); PRAGMA journal_mode = wal`);
    await write("PRAGMA cache_size = 1; INSERT INTO t VALUES (0, '')");
    const states = [];
    for (const [sql, place] of fc.sample(fc.tuple(statement, fc.noBias(fc.nat())), { seed: size, numRuns: 20 })) {
      await write(sql);
      const [db, log] = [readFileSync(path), readFileSync(`${path}-wal`)];
      const at = place % log.length;
      for (const wal of [log, log.subarray(0, at), Buffer.from(log).fill(log[at] ^ 1, at, at + 1)])
        states.push({ db, 'db-wal': wal });
    }
    // SQLite changes the files that it opens, so each side has copies of its own.
    const copies = () => states.map((files) => join(scratch(files), 'db'));
    const ours = [];
    for (const copy of copies())
      ours.push(await LiveDatabase.use(copy, 'linux', (database) => database.read((query) => query(SELECT))));
    expect(ours).toEqual(JSON.parse(execFileSync('python3', ['-c', ASK_SQLITE, ...copies()], { encoding: 'utf8' })));
  },
);
