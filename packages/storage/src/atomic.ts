import { closeSync, fsyncSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { causeOf, renamePatiently } from '@vibe-replay/discovery';
import { fields, UserError } from '@vibe-replay/model';
import type { Pieces } from './hash.ts';
import { temporaryBeside } from './temporary.ts';

export interface WriteOptions {
  /** By default the file is private to the user. */
  mode?: number;
  /** A cache need not survive a power cut, and is written faster. */
  isCache?: boolean;
  /** Runs when the content is on disk and about to take its place. It can throw to leave all as it was. */
  beforeReplace?(): void;
  /** The same, after each wait for another program to let go of the file. */
  beforeRetry?(): void;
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
      renamePatiently(temporary, path, options.beforeRetry);
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch (error) {
    throw fields(error).syscall ? new UserError(`Cannot write ${path}: ${causeOf(error)}.`) : error;
  }
}
