import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { stampOf } from '@vibe-replay/platform';
import type { Document } from '../documents.ts';
import { textsWithEndings, textsWithWords } from './phrases.ts';
import { bytesOf, numbersOf, PieceFile, writePieces } from './piece-file.ts';
import { Rows } from './rows.ts';
import type { Tally } from './tally.ts';
import { entriesFor } from './word-pages.ts';

// A segment is a part of the index, in a file that is written once. Its pieces are the outline, the rows, the pages of
// words, and the documents in compressed blocks of JSON lines.

const OUTLINE = 0;
const ROWS = 1;
const FIRST_PAGE = 2;
const NEWLINE = 10;

interface Outline {
  documents: number;
  rows: number;
  /** Of each page. */
  firstWords: string[];
  /** The number of each block's first document, and of each turn's. */
  blockStarts: number[];
  turnStarts: number[];
}

export interface Contents {
  outline: Outline;
  rows: Rows;
  pages: Uint8Array[];
  blocks: Uint8Array[];
}

export const packBlock = (lines: string[]): Uint8Array => deflateSync(lines.join('\n'), { level: 1 });

/** The lines stay bytes, since a search needs one or two of them. */
function unpackBlock(block: Uint8Array): Buffer[] {
  const bytes = inflateSync(block, { chunkSize: 64 * 1024 });
  const lines: Buffer[] = [];
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return [...lines, bytes.subarray(start)];
}

export const newSegmentName = (): string => `${randomUUID()}.segment`;

/** Returns the file's stamp. */
export function writeSegment(folder: string, name: string, { outline, rows, pages, blocks }: Contents): string {
  const path = join(folder, name);
  writePieces(path, [Buffer.from(JSON.stringify(outline)), bytesOf(rows.numbers), ...pages, ...blocks]);
  return stampOf(path);
}

/** Words side by side, as `indexedWords` gives them. */
export interface Phrase {
  words: string[];
  /** Whether the last stands for the longer words that begin with it, and not for itself. */
  longer?: boolean;
}

export class Segment {
  readonly outline: Outline;
  private readonly pages = new Map<number, Buffer>();
  private knownRows: Rows | undefined;
  private lastBlock: { number: number; lines: Buffer[] } | undefined;

  constructor(private readonly file: PieceFile) {
    this.outline = JSON.parse(file.piece(OUTLINE).toString());
  }

  get rows(): Rows {
    this.knownRows ??= new Rows(numbersOf(this.file.piece(ROWS)));
    return this.knownRows;
  }

  page(number: number): Buffer {
    const page = this.pages.get(number) ?? this.file.piece(FIRST_PAGE + number);
    this.pages.set(number, page);
    return page;
  }

  private entriesOf(word: string, longer: boolean): Uint8Array[] {
    const { firstWords } = this.outline;
    const bytes = Buffer.from(word);
    const first = lastUpTo(firstWords, word);
    let last = first;
    while (longer && firstWords[last + 1]?.startsWith(word)) last++;
    const found: Uint8Array[] = [];
    for (let page = Math.max(0, first); page <= last; page++) {
      const entries = entriesFor(this.page(page), bytes, longer);
      if (entries) found.push(entries);
    }
    return found;
  }

  /** The number of the text, for each place where a phrase stands. */
  textsWith({ words, longer = false }: Phrase): number[] {
    // The last word first, since the forms of a phrase differ in that, and most of them are nowhere.
    const endings = this.entriesOf(words.at(-1) ?? '', longer);
    if (!endings.length) return [];
    const leading = words.slice(0, -1).flatMap((word) => this.entriesOf(word, false));
    if (leading.length < words.length - 1) return [];
    return longer ? textsWithEndings(leading, endings) : textsWithWords([...leading, ...endings]);
  }

  count(phrase: Phrase, weight: number, tally: Tally): void {
    const { words, longer = false } = phrase;
    if (words.length > 1) for (const text of this.textsWith(phrase)) tally.add(text, 1, weight);
    else for (const entries of this.entriesOf(words[0] ?? '', longer)) tally.addEntries(entries, weight);
  }

  block(number: number): Buffer {
    return this.file.piece(FIRST_PAGE + this.outline.firstWords.length + number);
  }

  linesIn(block: number): Buffer[] {
    if (this.lastBlock?.number !== block) this.lastBlock = { number: block, lines: unpackBlock(this.block(block)) };
    return this.lastBlock.lines;
  }

  document(number: number): Document {
    const { blockStarts } = this.outline;
    const block = lastUpTo(blockStarts, number);
    return JSON.parse(this.linesIn(block)[number - (blockStarts[block] ?? 0)]?.toString() ?? '');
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
