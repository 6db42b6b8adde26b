import { type Cell, type LiveDatabase, newDatabase } from './database.ts';

/** The rows of a table that pass a condition. The name and condition are ours, never a user's. */
export type Rows = [table: string, where: string, ...parameters: (string | number)[]];

/** A row to add to one of the copied tables. */
export type NewRow = [table: string, ...cells: string[]];

const quoted = (name: Cell | undefined): string => `"${String(name).replaceAll('"', '""')}"`;

/** A new database that holds only these rows, all from one commit, each value with its type and exact bytes. */
export async function excerptOf(database: LiveDatabase, wanted: Rows[], added: NewRow[] = []): Promise<Uint8Array> {
  const tables = database.read((query) =>
    wanted.flatMap(([table, where, ...parameters]) => {
      const schema = query("SELECT sql FROM sqlite_master WHERE type = 'table' AND name = ?", table)[0]?.[0];
      if (typeof schema !== 'string') return [];
      const columns = query('SELECT name FROM pragma_table_info(?)', table).map(([name]) => quoted(name));
      // Text travels as bytes, since it need not be valid UTF-8.
      const cells = columns.map(
        (name) => `typeof(${name}) = 'text', iif(typeof(${name}) = 'text', CAST(${name} AS BLOB), ${name})`,
      );
      const order = /WITHOUT ROWID/i.test(schema) ? '' : 'ORDER BY rowid';
      return {
        table,
        schema,
        columns,
        rows: query(`SELECT ${cells} FROM ${quoted(table)} WHERE ${where} ${order}`, ...parameters),
      };
    }),
  );
  const copy = await newDatabase();
  try {
    for (const schema of new Set(tables.map((each) => each.schema))) copy.run(schema);
    copy.run('BEGIN');
    for (const { table, columns, rows } of tables) {
      const values = columns.map((_, at) => `iif(?${2 * at + 1}, CAST(?${2 * at + 2} AS TEXT), ?${2 * at + 2})`);
      const insert = copy.prepare(`INSERT OR IGNORE INTO ${quoted(table)} VALUES (${values})`);
      for (const row of rows) insert.run(row);
    }
    for (const [table, ...cells] of added)
      copy.run(`INSERT INTO ${quoted(table)} VALUES (${cells.map(() => '?')})`, cells);
    copy.run('COMMIT');
    return copy.export();
  } finally {
    copy.close();
  }
}
