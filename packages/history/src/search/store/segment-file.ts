import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { stampOf, writeAtomically } from '@vibe-replay/platform';
import type { Database } from 'sql.js';
import type { Document } from '../documents.ts';
import { forTokenizer, identifierParts } from '../words.ts';
import { firstIdOf } from './outline.ts';

/**
 * `words` is the full-text index. Each text is a row of it, so that a match's docid alone says where it stands.
 * It stores no text: `leaving` is empty, except that FTS4 must be shown there the texts that it is to delete.
 * `blocks` has the documents as compressed JSON lines, each block under the number of its first.
 * `outline` has one row, with what ranking needs. Its `frequent` is ` word:count` for each word of many texts.
 */
export const SCHEMA = `
  PRAGMA page_size = 8192; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = OFF;
  CREATE TABLE leaving(docid INTEGER PRIMARY KEY, text TEXT);
  CREATE VIRTUAL TABLE words USING fts4(text, content=leaving, matchinfo=fts3, tokenize=simple);
  CREATE TABLE blocks(first INTEGER PRIMARY KEY, documents BLOB);
  CREATE TABLE outline(turn_starts TEXT, outlines BLOB, frequent TEXT)`;

export const packBlock = (lines: string[]): Uint8Array => deflateSync(lines.join('\n'), { level: 4 });

/** Gives a way to put a document's texts into a table, given its number. */
export function textInserter(
  database: Database,
  table: 'words' | 'leaving',
): (document: Document, number: number) => void {
  const insert = database.prepare(`INSERT INTO ${table}(docid, text) VALUES (?, CAST(? AS TEXT))`);
  return (document, number) => {
    const { texts, masked } = document;
    const all = (masked ? [texts, masked] : [texts]).flatMap((own) => [...own, own.map(identifierParts).join('')]);
    // As bytes, since Node encodes them many times faster than sql.js does.
    for (const [index, text] of all.entries())
      if (text) insert.run([firstIdOf(document, number) + index, Buffer.from(forTokenizer(text))]);
  };
}

export const newSegmentName = (): string => `${randomUUID()}.segment`;

const FREQUENT_TEXTS = 100;

/** Ends the work on a database. It leaves one b-tree of words instead of dozens, without those that were deleted. */
export const COMMIT = `
  INSERT INTO words(words) VALUES ('optimize');
  CREATE VIRTUAL TABLE temp.terms USING fts4aux(main, words);
  UPDATE outline SET frequent = (
    SELECT ifnull(group_concat(' ' || term || ':' || documents, ''), '') FROM terms
    WHERE col = '*' AND documents >= ${FREQUENT_TEXTS});
  COMMIT`;

/** Returns the file's stamp. */
export function writeSegment(folder: string, name: string, bytes: Uint8Array): string {
  const path = join(folder, name);
  writeAtomically(path, [bytes], { isCache: true });
  return stampOf(path);
}
