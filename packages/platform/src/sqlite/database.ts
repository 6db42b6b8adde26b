import { realpathSync } from 'node:fs';
import { fields, messageOf } from '@vibe-replay/model';
import type { Database as Connection } from 'sql.js';
import { readHead, stampOf, statOf, Unreadable } from '../files.ts';
import type { Pages } from './driver.ts';
import { Snapshot } from './snapshot.ts';

export type Cell = string | number | Uint8Array | null;
export type Query = (sql: string, ...parameters: (string | number)[]) => Cell[][];

const PATIENCE_MS = 4000;
const RETRY_MS = 10;
const STALE_JOURNAL_MS = 60_000;

export const isSqliteFile = (path: string): boolean => readHead(path, 16).toString('latin1') === 'SQLite format 3\0';

/** Changes with any commit, also one that is only in the log. */
export const databaseStamp = (path: string): string =>
  statOf(path) ? `${stampOf(path)} ${stampOf(`${realpathSync(path)}-wal`)}` : '';

/** A database in memory, empty or from a file's bytes, to be filled and exported. */
export const newDatabase = async (file?: Uint8Array): Promise<Connection> =>
  (await import('./driver.ts')).databaseInMemory(file);

/** Loads the driver if this is the first database, and names `path` if that fails. */
export const driverFor = (path: string): Promise<(pages: Pages) => Connection> =>
  import('./driver.ts')
    .then(({ loadDriver }) => loadDriver())
    .catch((error: unknown) => {
      throw new Unreadable(path, `the SQLite driver did not load (${messageOf(error)})`);
    });

/** A SQLite database that another program may be writing to. It is never copied, locked or written. */
export class LiveDatabase {
  private open: { snapshot: Snapshot; connection: Connection } | null = null;

  private reading: Query | null = null;

  private constructor(
    readonly path: string,
    private readonly connect: (snapshot: Snapshot) => Connection,
    private readonly platform: NodeJS.Platform,
    private readonly patienceMs: number,
  ) {}

  /** Runs `work` on a database, loading the driver if this is the first. */
  static async use<Result>(
    path: string,
    platform: NodeJS.Platform,
    work: (database: LiveDatabase) => Result | Promise<Result>,
    patienceMs = PATIENCE_MS,
  ): Promise<Result> {
    const connect = await driverFor(path);
    const database = new LiveDatabase(path, connect, platform, patienceMs);
    try {
      return await work(database);
    } finally {
      database.close();
    }
  }

  get bytesRead(): number {
    return this.open?.snapshot.bytesRead ?? 0;
  }

  /**
   * Gives the result of `queries`, all of which saw one commit. They run again if a writer got in the way,
   * so they must have no other effect. A torn read often gives wrong rows and no error.
   * A read inside another is part of it.
   */
  read<Result>(queries: (query: Query) => Result): Result {
    if (this.reading) return queries(this.reading);
    let reason = '';
    // A read that takes longer than the patience still gets a few tries.
    for (let tries = 0, deadline = Date.now() + this.patienceMs; tries < 4 || Date.now() < deadline; tries++) {
      if (tries) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
      // SQLite keeps the log beside the file itself, not beside a link to it.
      const snapshot = this.open?.snapshot ?? new Snapshot(realpathSync(this.path), this.platform);
      reason = snapshot.journalIsLive
        ? 'the database is busy with an unfinished write; if its program crashed, start that once and try again'
        : 'the database is busy, and kept changing while it was read; try again';
      if (!snapshot.settled) {
        snapshot.close();
        // A journal left by a crash will not go away by itself.
        if (
          snapshot.journalIsLive &&
          Date.now() - (statOf(`${this.path}-journal`)?.mtimeMs ?? Date.now()) > STALE_JOURNAL_MS
        )
          break;
        continue;
      }
      this.open ??= { snapshot, connection: this.connect(snapshot) };
      const outcome = this.attempt(this.open.connection, queries);
      const holds = snapshot.holds();
      if (!holds || snapshot.distrustsTimes) this.close();
      if (holds) return outcome();
    }
    throw new Unreadable(this.path, reason);
  }

  /** An error is judged only after the snapshot is known to have held. */
  private attempt<Result>(connection: Connection, queries: (query: Query) => Result): () => Result {
    const query: Query = (sql, ...parameters) => {
      try {
        return connection.exec(sql, parameters)[0]?.values ?? [];
      } catch (error) {
        throw fields(error).syscall
          ? error
          : new Unreadable(this.path, `the database is corrupt (${messageOf(error)})`);
      }
    };
    try {
      this.reading = query;
      const result = queries(query);
      return () => result;
    } catch (error) {
      return () => {
        throw error;
      };
    } finally {
      this.reading = null;
    }
  }

  tables(): Set<string> {
    return new Set(
      this.read((query) => query("SELECT name FROM sqlite_master WHERE type = 'table'")).map(([name]) => String(name)),
    );
  }

  private close(): void {
    this.open?.connection.close();
    this.open?.snapshot.close();
    this.open = null;
  }
}
