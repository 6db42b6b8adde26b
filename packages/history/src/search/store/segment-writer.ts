import { newDatabase } from '@vibe-replay/platform';
import type { Database } from 'sql.js';
import { type Document, isTalk } from '../documents.ts';
import { MOST_DOCUMENTS, outlineOf } from './outline.ts';
import { COMMIT, newSegmentName, packBlock, SCHEMA, textInserter, writeSegment } from './segment-file.ts';
import { type Additions, type Indexed, SEGMENT_LENGTH, type Span } from './segment-list.ts';

const BLOCK_LENGTH = 24_000;

const lengthOf = ([said, output]: Document['texts']): number => said.length + output.length;

/** A segment that is being filled, in memory. */
class OpenSegment {
  readonly name = newSegmentName();
  documents = 0;
  length = 0;
  private readonly addWords: ReturnType<typeof textInserter>;
  private readonly outlines: number[] = [];
  /** Its words are added last, since SQLite is slow to take ids that go up and down. */
  private readonly talk = new Map<number, Document>();
  private readonly turnStarts: number[] = [];
  private block: string[] = [];
  private blockLength = 0;

  constructor(private readonly database: Database) {
    database.run(`${SCHEMA}; BEGIN`);
    this.addWords = textInserter(database, 'words');
  }

  private endBlock(): void {
    if (!this.block.length) return;
    this.database.run('INSERT INTO blocks VALUES (?, ?)', [this.documents - this.block.length, packBlock(this.block)]);
    this.block = [];
    this.blockLength = 0;
  }

  add(document: Document, opensTurn: boolean): void {
    const { texts } = document;
    if (opensTurn) this.turnStarts.push(this.documents);
    if (isTalk(document)) this.talk.set(this.documents, document);
    else this.addWords(document, this.documents);
    this.outlines.push(outlineOf(document));
    this.documents++;
    this.length += lengthOf(texts);
    this.block.push(JSON.stringify(document));
    this.blockLength += lengthOf(texts);
    if (this.blockLength >= BLOCK_LENGTH) this.endBlock();
  }

  close(): Uint8Array {
    const { database, turnStarts } = this;
    try {
      this.endBlock();
      for (const [number, document] of this.talk) this.addWords(document, number);
      const outlines = new Uint8Array(Uint32Array.from(this.outlines).buffer);
      database.run('INSERT INTO outline(turn_starts, outlines) VALUES (?, ?)', [JSON.stringify(turnStarts), outlines]);
      database.run(COMMIT);
      return database.export();
    } finally {
      database.close();
    }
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

  async add(key: string, session: Omit<Indexed, 'spans'>, documents: Iterable<Document>): Promise<void> {
    const spans: Span[] = [];
    let turn: Document['turn'];
    for (const document of documents) {
      this.open ??= new OpenSegment(await newDatabase());
      const { open } = this;
      const opensSpan = spans.at(-1)?.segment !== open.name;
      if (opensSpan) spans.push({ segment: open.name, from: open.documents, to: 0, length: 0 });
      // The rest of a turn that a segment's end has cut is a turn of its own, with the same summary.
      turn = document.turn ?? turn;
      open.add(opensSpan ? { ...document, turn } : document, opensSpan || !!document.turn);
      const span = spans.at(-1) as Span;
      span.to = open.documents;
      span.length += lengthOf(document.texts);
      if (open.length >= this.segmentLength || open.documents >= MOST_DOCUMENTS) this.flush();
    }
    this.additions.sessions[key] = { ...session, spans };
  }

  flush(): void {
    const { open, additions } = this;
    this.open = null;
    if (open) {
      const stamp = writeSegment(this.folder, open.name, open.close());
      additions.segments[open.name] = { stamp, length: open.length };
    }
    this.additions = { segments: {}, sessions: {} };
    this.onWritten(additions);
  }
}
