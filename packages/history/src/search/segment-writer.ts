import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { newDatabase, stampOf, writeAtomically } from '@vibe-replay/platform';
import type { Database, Statement } from 'sql.js';
import type { Document } from './documents.ts';
import { lengthOf, rowIdOf, SCHEMA } from './segment.ts';
import type { Additions, Indexed, Span } from './segment-list.ts';
import { identifierParts, spaced } from './words.ts';

/** Characters of text in a segment. It is built in memory, so this bounds what indexing needs. */
export const SEGMENT_LENGTH = 16_000_000;
const BLOCK_LENGTH = 24_000;

interface Open {
  name: string;
  database: Database;
  insert: Statement;
  documents: number;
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
    return { name: `${randomUUID()}.segment`, database, insert, documents: 0, length: 0 };
  }

  private endBlock({ database, documents }: Open): void {
    if (!this.block.length) return;
    database.run('INSERT INTO blocks VALUES (?, ?)', [
      documents - this.block.length,
      deflateSync(`[${this.block}]`, { level: 1 }),
    ]);
    [this.block, this.blockLength] = [[], 0];
  }

  async add(key: string, session: Omit<Indexed, 'spans'>, documents: Iterable<Document>): Promise<void> {
    const spans: Span[] = [];
    for (const document of documents) {
      this.open ??= await this.start();
      const { open } = this;
      const [said, output] = document.texts;
      // As bytes, since Node encodes them many times faster than sql.js does.
      open.insert.run([
        rowIdOf(open.documents, document),
        Buffer.from(spaced(said)),
        Buffer.from(spaced(output)),
        identifierParts(said) + identifierParts(output),
      ]);
      if (spans.at(-1)?.segment !== open.name)
        spans.push({ segment: open.name, from: open.documents, to: 0, length: 0 });
      const span = spans.at(-1) as Span;
      span.to = ++open.documents;
      span.length += lengthOf(document);
      open.length += lengthOf(document);
      this.block.push(JSON.stringify(document));
      this.blockLength += lengthOf(document);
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
