import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { type Document, KINDS, type Kind, type Searcher } from '../documents.ts';
import { phraseCounts } from './phrase-counts.ts';
import { bytesOf, numbersOf, PieceFile, writePieces } from './piece-file.ts';
import { entriesFor, type WordPages } from './word-pages.ts';

// A segment is a part of the index, in a file that is written once. Its pieces are the outline, the rows, the pages of
// words, and the documents in compressed blocks.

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

/** What ranking needs to know of a document. One with secrets has a row for each searcher, and any other has one. */
export interface Row {
  number: number;
  length: number;
  kind: Kind;
  isResult: boolean;
  isCopied: boolean;
  onlyFor: Searcher | undefined;
}

/** The texts of a row in the pages of words: what was said, the output, and the parts of their identifiers. */
export const TEXTS_PER_ROW = 3;
const NUMBERS_PER_ROW = 3;
const SEARCHERS = [undefined, 'owner', 'model'] as const;

const packed = ({ number, length, kind, isResult, isCopied, onlyFor }: Row): number[] => [
  number,
  length,
  (KINDS.indexOf(kind) << 4) | (SEARCHERS.indexOf(onlyFor) << 2) | (isResult ? 2 : 0) | (isCopied ? 1 : 0),
];

export interface Contents extends Outline, WordPages {
  rows: Row[];
  blocks: Uint8Array[];
}

export function writeSegment(path: string, { rows, pages, blocks, ...outline }: Contents): void {
  writePieces(path, [Buffer.from(JSON.stringify(outline)), bytesOf(rows.flatMap(packed)), ...pages, ...blocks]);
}

/** Words side by side, as `indexedWords` gives them. */
export interface Phrase {
  words: string[];
  /** Whether the last also stands for the longer words that begin with it. */
  isPrefix?: boolean;
}

export class Segment {
  private readonly outline: Outline;
  private rows: Uint32Array | undefined;

  constructor(private readonly file: PieceFile) {
    this.outline = JSON.parse(file.piece(OUTLINE).toString());
  }

  get turnStarts(): number[] {
    return this.outline.turnStarts;
  }

  private packedRows(): Uint32Array {
    this.rows ??= numbersOf(this.file.piece(ROWS));
    return this.rows;
  }

  get rowCount(): number {
    return this.packedRows().length / NUMBERS_PER_ROW;
  }

  /** Rows are in the order of their documents. */
  row(index: number): Row {
    const rows = this.packedRows();
    const at = index * NUMBERS_PER_ROW;
    const flags = rows[at + 2] ?? 0;
    return {
      number: rows[at] ?? 0,
      length: rows[at + 1] ?? 0,
      kind: KINDS[flags >> 4] ?? 'note',
      isResult: (flags & 2) > 0,
      isCopied: (flags & 1) > 0,
      onlyFor: SEARCHERS[(flags >> 2) & 3],
    };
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
    const entries: Uint8Array[][] = [];
    // From the end, since the other forms of a phrase differ in their last word, and most of them are nowhere.
    for (const word of words.toReversed()) {
      const own = this.entriesOf(word, isPrefix && !entries.length);
      if (!own.length) return null;
      entries.unshift(own);
    }
    return phraseCounts(entries, this.rowCount * TEXTS_PER_ROW);
  }

  /** The documents numbered `from` up to `to`. */
  *documents(from: number, to: number): Generator<Document> {
    const { blockStarts, firstWords } = this.outline;
    for (let block = lastUpTo(blockStarts, from); (blockStarts[block] ?? to) < to; block++) {
      const start = blockStarts[block] ?? 0;
      const bytes = inflateSync(this.file.piece(FIRST_PAGE + firstWords.length + block));
      const documents: Document[] = JSON.parse(bytes.toString());
      yield* documents.slice(Math.max(0, from - start), to - start);
    }
  }

  document(number: number): Document {
    const [document] = this.documents(number, number + 1);
    return document as Document;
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
