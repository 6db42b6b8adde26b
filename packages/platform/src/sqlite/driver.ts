import initSqlJs, { type Database, type SqlJsStatic } from 'sql.js';
import wasm from 'sql.js/dist/sql-wasm.wasm?url&inline';
import type { Snapshot } from './snapshot.ts';

let loading: Promise<SqlJsStatic> | undefined;

function sqlJs(): Promise<SqlJsStatic> {
  loading ??= initSqlJs({
    wasmBinary: new Uint8Array(Buffer.from(wasm.slice(wasm.indexOf(',') + 1), 'base64')).buffer,
  });
  return loading;
}

export const databaseInMemory = async (file?: Uint8Array): Promise<Database> => new (await sqlJs()).Database(file);

/**
 * Gives a way to open a snapshot without loading it. sql.js hands its argument to an in-memory file system,
 * which calls `slice()` once and then `subarray()` for every read, so this object is a read-only file of any
 * size. That leans on its internals: the version is pinned, and a test counts the bytes that a query reads.
 */
export async function loadDriver(): Promise<(snapshot: Snapshot) => Database> {
  const sql = await sqlJs();
  return (snapshot) => {
    const file = {
      length: snapshot.length,
      slice: () => file,
      subarray: (start: number, end: number) => snapshot.read(start, end),
    };
    return new sql.Database(file as unknown as Uint8Array);
  };
}
