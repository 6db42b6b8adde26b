import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { newDatabase, stampOf, writeAtomically } from '@vibe-replay/platform';
import type { Database, Statement } from 'sql.js';
import type { Document, Searcher } from '../documents.ts';
import { identifierParts, spaced } from '../words.ts';
import { lengthOf, rowIdOf, SCHEMA } from './segment.ts';
import type { Additions, Indexed, Span } from './segment-list.ts';

/** Characters of text in a segment. It is built in memory, so this bounds what indexing needs. */
export const SEGMENT_LENGTH = 16_000_000;
const BLOCK_LENGTH = 24_000;

interface Open {
  name: string;
  database: Database;
  insert: Statement;
  documents: number;
  turnStarts: number[];
  length: number;
}

/** Fills segments one after another. A session is reported only when all of its documents are on disk. */
export class SegmentWriter {
  private open: Open | null = null;
  private block: string[] = [];
  private blockLength = 0;
  private additions: Additions = { segments: {}, sessions: {} };

  constructor(
    private readonly folder: string,
    private readonly onWritten: (additions: Additions) => void,
    private readonly segmentLength = SEGMENT_LENGTH,
  ) {}

  private async start(): Promise<Open> {
    const database = await newDatabase();
    database.run(`${SCHEMA}; BEGIN`);
    const insert = database.prepare(
      'INSERT INTO words(docid, said, output, parts) VALUES (?, CAST(? AS TEXT), CAST(? AS TEXT), ?)',
    );
    return { name: `${randomUUID()}.segment`, database, insert, documents: 0, turnStarts: [], length: 0 };
  }

  private endBlock({ database, documents }: Open): void {
    if (!this.block.length) return;
    database.run('INSERT INTO blocks VALUES (?, ?)', [
      documents - this.block.length,
      deflateSync(`[${this.block}]`, { level: 1 }),
    ]);
    [this.block, this.blockLength] = [[], 0];
  }

  private index({ insert, documents: number }: Open, document: Document): void {
    const add = (rowFor: Searcher | 'both', texts: Document['texts']): void => {
      const [said, output] = texts;
      // As bytes, since Node encodes them many times faster than sql.js does.
      insert.run([
        rowIdOf(number, document, rowFor, lengthOf(texts)),
        Buffer.from(spaced(said)),
        Buffer.from(spaced(output)),
        identifierParts(said) + identifierParts(output),
      ]);
    };
    add(document.masked ? 'owner' : 'both', document.texts);
    if (document.masked) add('model', document.masked);
  }

  async add(key: string, session: Omit<Indexed, 'spans'>, documents: Iterable<Document>): Promise<void> {
    const spans: Span[] = [];
    let turn: Document['turn'];
    for (const each of documents) {
      this.open ??= await this.start();
      const { open } = this;
      const opensSpan = spans.at(-1)?.segment !== open.name;
      if (opensSpan) spans.push({ segment: open.name, from: open.documents, to: 0, length: 0 });
      // The rest of a turn that a segment's end has cut is a turn of its own, with the same summary.
      turn = each.turn ?? turn;
      const document = opensSpan ? { ...each, turn } : each;
      if (opensSpan || document.turn) open.turnStarts.push(open.documents);
      this.index(open, document);
      const span = spans.at(-1) as Span;
      const length = lengthOf(document.texts);
      span.to = ++open.documents;
      span.length += length;
      open.length += length;
      this.block.push(JSON.stringify(document));
      this.blockLength += length;
      if (this.blockLength >= BLOCK_LENGTH) this.endBlock(open);
      if (open.length >= this.segmentLength) this.flush();
    }
    this.additions.sessions[key] = { ...session, spans };
  }

  flush(): void {
    const { open, additions } = this;
    this.open = null;
    if (open) {
      this.endBlock(open);
      open.database.run('INSERT INTO turns VALUES (?)', [JSON.stringify(open.turnStarts)]);
      // One b-tree instead of dozens makes every later query quicker.
      open.database.run("COMMIT; INSERT INTO words(words) VALUES ('optimize'); VACUUM");
      const bytes = open.database.export();
      open.database.close();
      const path = join(this.folder, open.name);
      writeAtomically(path, [bytes], { isCache: true });
      additions.segments[open.name] = { stamp: stampOf(path), documents: open.documents, length: open.length };
    }
    this.additions = { segments: {}, sessions: {} };
    this.onWritten(additions);
  }
}
