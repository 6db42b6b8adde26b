import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { LiveDatabase, type Query } from '@vibe-replay/platform';
import { type Document, KINDS, type Kind, type Searcher } from '../documents.ts';

/**
 * A segment is a SQLite file that is written once. `words` is its full-text index, and `blocks` holds the documents,
 * compressed, each block under the number of its first. `turns` has one row: the numbers at which turns start.
 */
export const SCHEMA = `
  PRAGMA page_size = 16384; PRAGMA journal_mode = OFF;
  CREATE VIRTUAL TABLE words USING fts4(said, output, parts, content="", matchinfo=fts3, tokenize=unicode61 "remove_diacritics=2");
  CREATE TABLE blocks(first INTEGER PRIMARY KEY, documents BLOB);
  CREATE TABLE turns(starts TEXT)`;

const LENGTH_STEPS = 3;
const LENGTHS = Float64Array.from({ length: 64 }, (_, step) => 2 ** (step / LENGTH_STEPS));
/** A document with secrets has a row for each searcher, and any other has one for both. */
const ROW_FOR = { both: 0, owner: 1, model: 2 };
const IDS_PER_DOCUMENT = 8192;

export const lengthOf = ([said, output]: Document['texts']): number => said.length + output.length;

/**
 * A row's id carries all that ranking needs, so ranking reads nothing but the index. Below the document's number come
 * 2 bits for whose row it is, 6 for its length, 3 for its kind, and one each for `isResult` and `isCopied`.
 */
export const rowIdOf = (number: number, document: Document, rowFor: keyof typeof ROW_FOR, length: number): number =>
  number * IDS_PER_DOCUMENT +
  (ROW_FOR[rowFor] << 11) +
  (Math.min(63, Math.round(Math.log2(length + 1) * LENGTH_STEPS)) << 5) +
  (KINDS.indexOf(document.kind) << 2) +
  (document.isResult ? 2 : 0) +
  (document.isCopied ? 1 : 0);

export interface Row {
  number: number;
  length: number;
  kind: Kind;
  isResult: boolean;
  isCopied: boolean;
  /** From `countsAt`: how often each of the query's phrases occurs in each column. */
  counts: Uint32Array;
  countsAt: number;
}

const VISIBLE = 'words MATCH ?1 AND (docid >> 11) & 3 IN (0, ?2)';

/** Calls `onRow` for each document that an FTS expression matches, in order. */
export function eachRow(query: Query, expression: string, searcher: Searcher, onRow: (row: Row) => void): void {
  // Two values cross from WebAssembly many times faster than rows do. The OFFSET keeps `matchinfo` out of the aggregate.
  const sql = `SELECT json_group_array(docid), CAST(group_concat(counts, '') AS BLOB)
    FROM (SELECT docid, matchinfo(words, 'y') AS counts FROM words WHERE ${VISIBLE} LIMIT -1 OFFSET 0)`;
  const [json, bytes] = query(sql, expression, ROW_FOR[searcher])[0] ?? [];
  if (!(bytes instanceof Uint8Array)) return;
  const ids: number[] = JSON.parse(String(json));
  const counts = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  ids.forEach((id, index) => {
    const low = id % IDS_PER_DOCUMENT;
    onRow({
      number: (id - low) / IDS_PER_DOCUMENT,
      length: LENGTHS[(low >> 5) & 63] ?? 0,
      kind: KINDS[(low >> 2) & 7] ?? 'note',
      isResult: (low & 2) > 0,
      isCopied: (low & 1) > 0,
      counts,
      countsAt: index * (counts.length / ids.length),
    });
  });
}

export function numbersMatching(query: Query, expression: string, searcher: Searcher): number[] {
  const sql = `SELECT json_group_array(docid / ${IDS_PER_DOCUMENT}) FROM words WHERE ${VISIBLE}`;
  return JSON.parse(String(query(sql, expression, ROW_FOR[searcher])[0]?.[0]));
}

export const turnStarts = (query: Query): number[] => JSON.parse(String(query('SELECT starts FROM turns')[0]?.[0]));

/** The documents numbered `from` up to `to`. */
export function documentsAt(query: Query, from: number, to: number): Document[] {
  const sql =
    'SELECT first, documents FROM blocks WHERE first >= (SELECT max(first) FROM blocks WHERE first <= ?1) AND first < ?2';
  const blocks = query(sql, from, to);
  const first = Number(blocks[0]?.[0]);
  return blocks
    .flatMap(([, bytes]): Document[] => JSON.parse(inflateSync(bytes as Uint8Array).toString()))
    .slice(from - first, to - first);
}

export class DamagedSegment extends Error {
  constructor(readonly segment: string) {
    super(`The index segment ${segment} cannot be read.`);
  }
}

export type ReadSegment = <Result>(segment: string, queries: (query: Query) => Result) => Result;

/** Keeps these segments open while `work` runs. */
export function withSegments<Result>(
  folder: string,
  names: string[],
  work: (read: ReadSegment) => Result | Promise<Result>,
): Promise<Result> {
  const open = new Map<string, LiveDatabase>();
  const read: ReadSegment = (segment, queries) => {
    try {
      return (open.get(segment) as LiveDatabase).read(queries);
    } catch {
      throw new DamagedSegment(segment);
    }
  };
  const from = async (index: number): Promise<Result> => {
    const name = names[index];
    if (name === undefined) return work(read);
    // Nothing writes to a segment, so it needs none of the extra checks that Windows gets.
    return LiveDatabase.use(join(folder, name), 'linux', (database) => {
      open.set(name, database);
      return from(index + 1);
    });
  };
  return from(0);
}
