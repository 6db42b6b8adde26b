import { readFileSync } from 'node:fs';
import { newDatabase } from '@vibe-replay/platform';
import type { Database } from 'sql.js';
import { MOST_DOCUMENTS } from './outline.ts';
import { unpackBlock } from './segment.ts';
import { COMMIT, packBlock, textInserter } from './segment-file.ts';
import type { Span } from './segment-list.ts';

function deleteOutside(database: Database, spans: Span[]): void {
  const column = (sql: string, ...parameters: number[]): unknown[] =>
    database.exec(sql, parameters)[0]?.values.flat() ?? [];
  const isKept = new Uint8Array(MOST_DOCUMENTS);
  for (const { from, to } of spans) isKept.fill(1, from, to);
  const markLeaving = textInserter(database, 'leaving');
  const firsts = column('SELECT first FROM blocks ORDER BY first') as number[];
  for (const [index, first] of firsts.entries()) {
    if (!isKept.subarray(first, firsts[index + 1]).includes(0)) continue;
    const [block] = column('SELECT documents FROM blocks WHERE first = ?', first);
    const lines = unpackBlock(block as Uint8Array).map(String);
    for (const [at, line] of lines.entries()) {
      // A line is empty if its document went earlier.
      if (isKept[first + at] || !line) continue;
      markLeaving(JSON.parse(line), first + at);
      lines[at] = '';
    }
    database.run('UPDATE blocks SET documents = ? WHERE first = ?', [packBlock(lines), first]);
  }
  database.run('DELETE FROM words WHERE docid IN (SELECT docid FROM leaving); DELETE FROM leaving');
}

/**
 * A segment's file without the text or the words of any document outside these spans. The others keep their numbers,
 * so they need not be split into words again.
 */
export async function pruned(path: string, spans: Span[]): Promise<Uint8Array> {
  const database = await newDatabase(readFileSync(path));
  try {
    database.run('PRAGMA journal_mode = OFF; BEGIN');
    deleteOutside(database, spans);
    // Deleted text stays in the unused parts of pages until they are all written again.
    database.run(`${COMMIT}; VACUUM`);
    return database.export();
  } finally {
    database.close();
  }
}
