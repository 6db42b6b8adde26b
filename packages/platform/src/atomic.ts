import { closeSync, fsyncSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { cannotWrite, fields } from '@vibe-replay/model';
import { causeOf } from './files.ts';
import type { Piece, Pieces } from './hash.ts';
import { renamePatiently } from './rename.ts';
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

export const makePrivateFolder = (folder: string): void => void mkdirSync(folder, { recursive: true, mode: 0o700 });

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
