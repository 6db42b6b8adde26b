import initSqlJs, { type Database, type SqlJsStatic } from 'sql.js';

/** The bytes of a database, read as they are needed. */
export interface Pages {
  length: number;
  read(start: number, end: number): Uint8Array;
}

let loading: Promise<SqlJsStatic> | undefined;

/** sql.js looks for its WebAssembly beside its script, where the build puts a copy. */
function sqlJs(): Promise<SqlJsStatic> {
  loading ??= initSqlJs();
  return loading;
}

export const databaseInMemory = async (file?: Uint8Array): Promise<Database> => new (await sqlJs()).Database(file);

/**
 * Gives a way to open a database without loading it. sql.js hands its argument to an in-memory file system,
 * which calls `slice()` once and then `subarray()` for every read, so this object is a read-only file of any
 * size. That leans on its internals: the version is pinned, and a test counts the bytes that a query reads.
 */
export async function loadDriver(): Promise<(pages: Pages) => Database> {
  const sql = await sqlJs();
  return (pages) => {
    const file = {
      length: pages.length,
      slice: () => file,
      subarray: (start: number, end: number) => pages.read(start, end),
    };
    return new sql.Database(file as unknown as Uint8Array);
  };
}
