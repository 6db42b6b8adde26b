import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import type { Document } from '../documents.ts';
import { phraseCounts } from './phrase-counts.ts';
import { bytesOf, numbersOf, PieceFile, writePieces } from './piece-file.ts';
import { packRow, type Row, Rows, TEXTS_PER_ROW } from './rows.ts';
import type { WordPages } from './word-page-writer.ts';
import { entriesFor } from './word-pages.ts';

// A segment is a part of the index, in a file that is written once. Its pieces are the outline, the rows, the pages of
// words, and the documents in compressed blocks of JSON lines.

const OUTLINE = 0;
const ROWS = 1;
const FIRST_PAGE = 2;

interface Outline {
  /** Of each page. */
  firstWords: string[];
  /** The number of each block's first document, and of each turn's. */
  blockStarts: number[];
  turnStarts: number[];
}

export interface Contents extends Outline, WordPages {
  rows: Row[];
  blocks: Uint8Array[];
}

export function writeSegment(path: string, { rows, pages, blocks, ...outline }: Contents): void {
  writePieces(path, [Buffer.from(JSON.stringify(outline)), bytesOf(rows.flatMap(packRow)), ...pages, ...blocks]);
}

/** Words side by side, as `indexedWords` gives them. */
export interface Phrase {
  words: string[];
  /** Whether the last also stands for the longer words that begin with it. */
  isPrefix?: boolean;
}

export class Segment {
  private readonly outline: Outline;
  private knownRows: Rows | undefined;
  private lastBlock: { number: number; lines: string[] } | undefined;

  constructor(private readonly file: PieceFile) {
    this.outline = JSON.parse(file.piece(OUTLINE).toString());
  }

  get turnStarts(): number[] {
    return this.outline.turnStarts;
  }

  get rows(): Rows {
    this.knownRows ??= new Rows(numbersOf(this.file.piece(ROWS)));
    return this.knownRows;
  }

  private entriesOf(word: string, isPrefix: boolean): Uint8Array[] {
    const { firstWords } = this.outline;
    const bytes = Buffer.from(word);
    const first = lastUpTo(firstWords, word);
    let last = first;
    while (isPrefix && firstWords[last + 1]?.startsWith(word)) last++;
    const found: Uint8Array[] = [];
    for (let page = Math.max(0, first); page <= last; page++) {
      const entries = entriesFor(this.file.piece(FIRST_PAGE + page), bytes, isPrefix);
      if (entries) found.push(entries);
    }
    return found;
  }

  /** How often each text of each row has the phrase. Null if none does. */
  countsOf({ words, isPrefix = false }: Phrase): Uint32Array | null {
    // The last word first, since the other forms of a phrase differ in that, and most of them are nowhere.
    const endings = this.entriesOf(words.at(-1) ?? '', isPrefix);
    if (!endings.length) return null;
    const leading = words.slice(0, -1).flatMap((word) => this.entriesOf(word, false));
    return leading.length < words.length - 1 ? null : phraseCounts(leading, endings, this.rows.count * TEXTS_PER_ROW);
  }

  document(number: number): Document {
    const { blockStarts, firstWords } = this.outline;
    const block = lastUpTo(blockStarts, number);
    if (this.lastBlock?.number !== block) {
      const bytes = inflateSync(this.file.piece(FIRST_PAGE + firstWords.length + block));
      this.lastBlock = { number: block, lines: bytes.toString().split('\n') };
    }
    return JSON.parse(this.lastBlock.lines[number - (blockStarts[block] ?? 0)] ?? '');
  }

  /** The documents numbered `from` up to `to`. */
  *documents(from: number, to: number): Generator<Document> {
    for (let number = from; number < to; number++) yield this.document(number);
  }
}

/** The index of the last of these ascending values that is not above `limit`, or -1. */
export function lastUpTo<Value extends string | number>(values: Value[], limit: Value): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((values[middle] as Value) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Keeps these segments open while `work` runs, so that another process may delete them meanwhile. */
export async function withSegments<Result>(
  folder: string,
  names: string[],
  work: (segmentOf: (name: string) => Segment) => Result | Promise<Result>,
): Promise<Result> {
  const files = new Map(names.map((name) => [name, new PieceFile(join(folder, name))]));
  try {
    const segments = new Map<string, Segment>();
    for (const [name, file] of files) {
      file.open();
      segments.set(name, new Segment(file));
    }
    return await work((name) => segments.get(name) as Segment);
  } finally {
    for (const file of files.values()) file.close();
  }
}
