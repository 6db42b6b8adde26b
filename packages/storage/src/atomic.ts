import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { causeOf, entriesOf, isRunning } from '@vibe-replay/discovery';
import { fields, UserError } from '@vibe-replay/model';
import { type Pieces, sha256 } from './hash.ts';

export interface WriteOptions {
  /** By default the file is private to the user. */
  mode?: number;
  /** A cache need not survive a power cut, and is written faster. */
  isCache?: boolean;
  /** Runs when the content is on disk and about to take its place. It can throw to leave all as it was. */
  beforeReplace?(): void;
}

/** A folder can be synced between machines, whose processes cannot be seen from here. */
const prefixOfMachine = (): string => `.vibe-replay-${sha256(hostname()).slice(0, 6)}-`;
const swept = new Set<string>();

/** A name beside `path` that no assistant lists. What killed runs left there under such names is removed. */
export function temporaryBeside(path: string): string {
  const [folder, prefix] = [dirname(path), prefixOfMachine()];
  for (const each of swept.has(folder) ? [] : entriesOf(folder)) {
    const name = basename(each);
    if (name.startsWith(prefix) && !isRunning(Number.parseInt(name.slice(prefix.length), 10)))
      rmSync(each, { force: true, recursive: true });
  }
  swept.add(folder);
  return join(folder, `${prefix}${process.pid}-${threadId}-${sha256(path).slice(0, 6)}.tmp`);
}

export const makePrivateFolder = (folder: string): void => void mkdirSync(folder, { recursive: true, mode: 0o700 });

/** Writes all of a file or none of it, making its folder if need be. */
export function writeAtomically(path: string, pieces: Pieces, options: WriteOptions = {}): void {
  try {
    makePrivateFolder(dirname(path));
    const temporary = temporaryBeside(path);
    try {
      const file = openSync(temporary, 'w', options.mode ?? 0o600);
      try {
        for (const piece of pieces) writeFileSync(file, piece);
        if (!options.isCache) fsyncSync(file);
      } finally {
        closeSync(file);
      }
      options.beforeReplace?.();
      renameSync(temporary, path);
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch (error) {
    throw fields(error).syscall ? new UserError(`Cannot write ${path}: ${causeOf(error)}.`) : error;
  }
}
