import type { Document } from '../documents.ts';
import { identifierParts, indexedWords } from '../words.ts';
import { packRow, type Row, Rows } from './rows.ts';
import { type Contents, newSegmentName, packBlock, writeSegment } from './segment.ts';
import { type Additions, type Indexed, SEGMENT_LENGTH, type Span } from './segment-list.ts';
import { WordPageWriter } from './word-page-writer.ts';

const BLOCK_LENGTH = 24_000;

const lengthOf = ([said, output]: Document['texts']): number => said.length + output.length;

/** A segment that is being filled, in memory. */
class OpenSegment {
  readonly name = newSegmentName();
  documents = 0;
  length = 0;
  private readonly words = new WordPageWriter();
  private readonly rows: Row[] = [];
  private readonly turnStarts: number[] = [];
  private readonly blockStarts: number[] = [];
  private readonly blocks: Uint8Array[] = [];
  private block: string[] = [];
  private blockLength = 0;

  private addRow({ kind, isResult, isCopied }: Document, texts: Document['texts'], onlyFor?: Row['onlyFor']): void {
    this.rows.push({ number: this.documents, length: lengthOf(texts), kind, isResult: !!isResult, isCopied, onlyFor });
    for (const text of [...texts, texts.map(identifierParts).join('')]) this.words.add(indexedWords(text));
  }

  private endBlock(): void {
    if (!this.block.length) return;
    this.blockStarts.push(this.documents - this.block.length);
    this.blocks.push(packBlock(this.block));
    this.block = [];
    this.blockLength = 0;
  }

  add(document: Document, opensTurn: boolean): void {
    const { texts, masked } = document;
    if (opensTurn) this.turnStarts.push(this.documents);
    this.addRow(document, texts, masked && 'owner');
    if (masked) this.addRow(document, masked, 'model');
    this.documents++;
    this.length += lengthOf(texts);
    this.block.push(JSON.stringify(document));
    this.blockLength += lengthOf(texts);
    if (this.blockLength >= BLOCK_LENGTH) this.endBlock();
  }

  finish(): Contents {
    this.endBlock();
    const { documents, rows, blocks, blockStarts, turnStarts } = this;
    const { pages, firstWords } = this.words.finish();
    const outline = { documents, rows: rows.length, firstWords, blockStarts, turnStarts };
    return { outline, rows: new Rows(Uint32Array.from(rows.flatMap(packRow))), pages, blocks };
  }
}

/** Fills segments one after another. A session is reported only when all of its documents are on disk. */
export class SegmentWriter {
  private open: OpenSegment | null = null;
  private additions: Additions = { segments: {}, sessions: {} };

  constructor(
    private readonly folder: string,
    private readonly onWritten: (additions: Additions) => void,
    private readonly segmentLength = SEGMENT_LENGTH,
  ) {}

  add(key: string, session: Omit<Indexed, 'spans'>, documents: Iterable<Document>): void {
    const spans: Span[] = [];
    let turn: Document['turn'];
    for (const document of documents) {
      this.open ??= new OpenSegment();
      const { open } = this;
      const opensSpan = spans.at(-1)?.segment !== open.name;
      if (opensSpan) spans.push({ segment: open.name, from: open.documents, to: 0, length: 0 });
      // The rest of a turn that a segment's end has cut is a turn of its own, with the same summary.
      turn = document.turn ?? turn;
      open.add(opensSpan ? { ...document, turn } : document, opensSpan || !!document.turn);
      const span = spans.at(-1) as Span;
      span.to = open.documents;
      span.length += lengthOf(document.texts);
      if (open.length >= this.segmentLength) this.flush();
    }
    this.additions.sessions[key] = { ...session, spans };
  }

  flush(): void {
    const { open, additions } = this;
    this.open = null;
    if (open) {
      const stamp = writeSegment(this.folder, open.name, open.finish());
      additions.segments[open.name] = { stamp, length: open.length };
    }
    this.additions = { segments: {}, sessions: {} };
    this.onWritten(additions);
  }
}
