import { pathKey } from '../text/paths.ts';
import { wholeLines } from './splice.ts';

/** A file's text, as steps showed it. */
export interface Shown {
  text: string;
  /** It may differ from the file in its byte-order mark or line endings. */
  inexact: boolean;
}

/** Whole lines of a file, from the 1-based `startLine`. */
export interface FileRead extends Shown {
  path: string;
  startLine: number;
  reachesEnd: boolean;
}

/** What is known of files that have only been read. A long file is read in pieces, which can add up to all of it. */
export class Reads {
  private readonly pieces = new Map<string, FileRead[]>();

  add(read: FileRead): void {
    const key = pathKey(read.path);
    const isWhole = read.startLine === 1 && read.reachesEnd;
    if (isWhole || !this.pieces.get(key)?.push(read)) this.pieces.set(key, [read]);
  }

  forget(path: string): void {
    this.pieces.delete(pathKey(path));
  }

  forgetAll(): void {
    if (this.pieces.size) this.pieces.clear();
  }

  /** Undefined where the pieces leave a gap or disagree. */
  whole(path: string): Shown | undefined {
    const pieces = this.pieces.get(pathKey(path)) ?? [];
    if (!pieces.some(({ reachesEnd }) => reachesEnd)) return undefined;
    const lines: string[] = [];
    let end = Number.POSITIVE_INFINITY;
    for (const { startLine, text, reachesEnd } of pieces.toSorted((a, b) => a.startLine - b.startLine)) {
      if (startLine - 1 > lines.length) return undefined;
      let index = startLine - 1;
      for (const line of wholeLines(text)) {
        if ((lines[index] ?? line) !== line) return undefined;
        lines[index++] = line;
      }
      if (reachesEnd) end = Math.min(end, index);
    }
    const text = lines.join('');
    // Text with a replacement character is not the file's own.
    if (lines.length !== end || text.includes('\uFFFD')) return undefined;
    return { text, inexact: pieces.some(({ inexact }) => inexact) };
  }
}
