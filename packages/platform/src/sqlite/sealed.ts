import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Database, Statement } from 'sql.js';
import { type Cell, driverFor } from './database.ts';

/** As large as SQLite's largest page. */
const page = new Uint8Array(65_536);

/** A SQLite file that nothing writes to any more, so it needs none of a live one's checks. */
export class SealedDatabase {
  private readonly statements = new Map<string, Statement>();

  private constructor(
    private readonly file: number,
    private readonly connection: Database,
  ) {}

  static async open(path: string): Promise<SealedDatabase> {
    const connect = await driverFor(path);
    const file = openSync(path, 'r');
    // The driver copies each page at once, so one buffer serves for all.
    const read = (start: number, end: number): Uint8Array =>
      page.subarray(0, readSync(file, page, 0, end - start, start));
    const connection = connect({ length: fstatSync(file).size, read });
    // Outside a transaction, SQLite looks for other writers before each statement.
    connection.run('BEGIN');
    return new SealedDatabase(file, connection);
  }

  query(sql: string, ...parameters: (string | number)[]): Cell[][] {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    statement.bind(parameters);
    const rows: Cell[][] = [];
    while (statement.step()) rows.push(statement.get());
    return rows;
  }

  close(): void {
    this.connection.close();
    closeSync(this.file);
  }
}
