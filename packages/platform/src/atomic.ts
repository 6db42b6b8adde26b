import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { cannotWrite, fields } from '@vibe-replay/model';
import { causeOf, entriesOf } from './files.ts';
import { type Piece, type Pieces, sha256 } from './hash.ts';
import { isRunning } from './host.ts';

/** A folder can be synced between machines, whose processes cannot be seen from here. */
const prefixOfMachine = (): string => `.vibe-replay-${sha256(hostname()).slice(0, 6)}-`;
const swept = new Set<string>();

/** Removes what killed runs left in a folder: the entries that are named by `prefix` and then a process id. */
export function removeAbandoned(folder: string, prefix: string): void {
  for (const path of entriesOf(folder)) {
    const name = basename(path);
    if (!name.startsWith(prefix) || isRunning(Number.parseInt(name.slice(prefix.length), 10))) continue;
    try {
      rmSync(path, { force: true, recursive: true });
    } catch {
      // It is another user's, another run is removing it too, or the folder is read-only.
    }
  }
}

/** A name beside `path` that no assistant lists. What killed runs left there under such names is removed. */
export function temporaryBeside(path: string): string {
  const folder = dirname(path);
  const prefix = prefixOfMachine();
  if (!swept.has(folder)) removeAbandoned(folder, prefix);
  swept.add(folder);
  return join(folder, `${prefix}${process.pid}-${threadId}-${sha256(path).slice(0, 6)}.tmp`);
}

const IN_USE = ['EPERM', 'EBUSY', 'EACCES'];
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/**
 * Windows refuses a rename while a virus scanner, an indexer or a reader has either file open, so there it is tried again.
 * `beforeRetry` can throw to give up.
 */
export function renamePatiently(from: string, to: string, beforeRetry?: () => void): void {
  for (const pause of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!IN_USE.includes(String(fields(error).code))) throw error;
    }
    // Sleeps without giving up the thread, since the callers are synchronous.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    beforeRetry?.();
  }
  renameSync(from, to);
}

export interface WriteOptions {
  /** By default the file is private to the user. */
  mode?: number;
  /** A cache need not survive a power cut, and is written faster. */
  isCache?: boolean;
  /** Runs when the content is on disk and about to take its place. It can throw to leave all as it was. */
  beforeReplace?(): void;
  /** Like `beforeReplace`, but runs after each wait for another program to let go of the file. */
  beforeRetry?(): void;
}

/** A file's new content, which is written beside it and then takes its place in one step. */
export class Replacement {
  private readonly temporary: string;
  private file: number | null;

  constructor(
    private readonly path: string,
    private readonly options: WriteOptions = {},
  ) {
    this.temporary = temporaryBeside(path);
    this.file = openSync(this.temporary, 'w', options.mode ?? 0o600);
  }

  write(piece: Piece): void {
    if (this.file !== null) writeFileSync(this.file, piece);
  }

  finish(): void {
    if (this.file !== null && !this.options.isCache) fsyncSync(this.file);
    this.close();
    this.options.beforeReplace?.();
    renamePatiently(this.temporary, this.path, this.options.beforeRetry);
  }

  /** Removes whatever has not taken its place. Call it in the end, whether or not `finish` succeeded. */
  cleanUp(): void {
    try {
      this.close();
    } finally {
      rmSync(this.temporary, { force: true });
    }
  }

  private close(): void {
    const { file } = this;
    this.file = null;
    if (file !== null) closeSync(file);
  }
}

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Writes all of a file or none of it, making its folder if need be. */
export function writeAtomically(path: string, pieces: Pieces, options: WriteOptions = {}): void {
  let replacement: Replacement | undefined;
  try {
    makePrivateFolder(dirname(path));
    replacement = new Replacement(path, options);
    for (const piece of pieces) replacement.write(piece);
    replacement.finish();
  } catch (error) {
    throw fields(error).syscall ? cannotWrite(path, causeOf(error), '', 'unwritable') : error;
  } finally {
    replacement?.cleanUp();
  }
}
