import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { fields } from '@vibe-replay/model';
import { type Cell, SealedDatabase } from '@vibe-replay/platform';
import type { Document } from '../documents.ts';
import { TALK_END } from './outline.ts';

const NEWLINE = 10;

/** Words side by side, as `indexedWords` gives them. */
export interface Phrase {
  words: string[];
  /** Whether the last also stands for the longer words that begin with it. */
  isPrefix?: boolean;
}

/** Words hold only letters and digits, so no phrase is a syntax error. */
const expressionOf = ({ words, isPrefix }: Phrase): string => `"${words.join(' ')}${isPrefix ? '*' : ''}"`;

const anyOf = (phrases: Phrase[]): string => `(${phrases.map(expressionOf).join(' OR ')})`;

export class DamagedSegment extends Error {
  constructor(readonly segment: string) {
    super(`The index segment ${segment} cannot be read.`);
  }
}

/** The lines stay bytes, since a search needs one or two of them. */
export function unpackBlock(block: Uint8Array): Buffer[] {
  const bytes = inflateSync(block, { chunkSize: 64 * 1024 });
  const lines: Buffer[] = [];
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return [...lines, bytes.subarray(start)];
}

const idsOf = (list: unknown): number[] => JSON.parse(`[${list ?? ''}]`);

const numbersOf = (blob: unknown): Uint32Array => new Uint32Array((blob as Uint8Array).buffer);

/**
 * A part of the index, in a SQLite file that is never changed. Its tables are described in `segment-file.ts`.
 * Matches are gathered in SQL, since one value crosses from WebAssembly many times faster than rows do.
 */
export class Segment {
  /** The number of each turn's first document. */
  readonly turnStarts: number[];
  /** Each document's, as `outlineOf` gives it. */
  readonly outlines: Uint32Array;
  private readonly frequent: string;
  private block: { first: number; lines: Buffer[] } = { first: 0, lines: [] };

  constructor(
    private readonly name: string,
    private readonly database: SealedDatabase,
  ) {
    const outline = this.select(
      'SELECT turn_starts, outlines, frequent FROM outline',
      [],
      ([starts, outlines, frequent]) => ({
        starts: JSON.parse(String(starts)),
        outlines: numbersOf(outlines),
        frequent: String(frequent),
      }),
    );
    this.turnStarts = outline.starts;
    this.outlines = outline.outlines;
    this.frequent = outline.frequent;
  }

  /** `parse` gets the cells of all the rows. An answer that cannot be understood is damage too. */
  private select<Result>(sql: string, parameters: (string | number)[], parse: (cells: Cell[]) => Result): Result {
    try {
      return parse(this.database.query(sql, ...parameters).flat());
    } catch {
      throw new DamagedSegment(this.name);
    }
  }

  /** The ids of the texts that have a phrase of each group. */
  textsWith(groups: Phrase[][], isTalkOnly = false): number[] {
    return this.select(
      'SELECT group_concat(docid) FROM words WHERE words MATCH ? AND docid < ?',
      [groups.map(anyOf).join(' AND '), isTalkOnly ? TALK_END : 2 * TALK_END],
      ([texts]) => idsOf(texts),
    );
  }

  /** The words that a phrase of one word finds, each with the number of its texts. Only frequent ones are known. */
  *frequentWordsOf({ words, isPrefix }: Phrase): Generator<[word: string, texts: number]> {
    if (words.length > 1) return;
    const start = ` ${words[0]}${isPrefix ? '' : ':'}`;
    const { frequent } = this;
    // The words are in order, so those with one start follow each other.
    for (
      let at = frequent.indexOf(start);
      at >= 0 && frequent.startsWith(start, at);
      at = frequent.indexOf(' ', at + 1)
    ) {
      const colon = frequent.indexOf(':', at);
      yield [frequent.slice(at + 1, colon), Number.parseInt(frequent.slice(colon + 1), 10)];
    }
  }

  /** The texts that have any of these phrases, and for one text after another how often it has each. */
  countsOf(phrases: Phrase[]): { texts: number[]; counts: Uint32Array } {
    // The OFFSET keeps `matchinfo` out of the aggregate, where it cannot be called.
    return this.select(
      `SELECT group_concat(docid), CAST(ifnull(group_concat(counts, ''), '') AS BLOB)
      FROM (SELECT docid, matchinfo(words, 'y') AS counts FROM words WHERE words MATCH ? LIMIT -1 OFFSET 0)`,
      [anyOf(phrases)],
      ([texts, counts]) => ({ texts: idsOf(texts), counts: numbersOf(counts) }),
    );
  }

  document(number: number): Document {
    if (!this.block.lines[number - this.block.first])
      this.block = this.select(
        'SELECT first, documents FROM blocks WHERE first <= ? ORDER BY first DESC LIMIT 1',
        [number],
        ([first, block]) => ({ first: Number(first), lines: unpackBlock(block as Uint8Array) }),
      );
    const line = this.block.lines[number - this.block.first];
    if (!line?.length) throw new DamagedSegment(this.name);
    return JSON.parse(line.toString());
  }

  /** The documents numbered `from` up to `to`. */
  *documents(from: number, to: number): Generator<Document> {
    for (let number = from; number < to; number++) yield this.document(number);
  }
}

/** Keeps these segments open while `work` runs, so that another process may delete them meanwhile. */
export async function withSegments<Result>(
  folder: string,
  names: string[],
  work: (segmentOf: (name: string) => Segment) => Result | Promise<Result>,
): Promise<Result> {
  const databases: SealedDatabase[] = [];
  const segments = new Map<string, Segment>();
  try {
    for (const name of new Set(names)) {
      const database = await SealedDatabase.open(join(folder, name)).catch((error: unknown) => {
        throw fields(error).syscall ? new DamagedSegment(name) : error;
      });
      databases.push(database);
      segments.set(name, new Segment(name, database));
    }
    return await work((name) => segments.get(name) as Segment);
  } finally {
    for (const database of databases) database.close();
  }
}
