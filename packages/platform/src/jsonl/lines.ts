import { closeSync, openSync, readSync } from 'node:fs';

export const MAX_LINE_BYTES = 100_000_000;
const NEWLINE = 0x0a;
const FIRST_READ_BYTES = 64 * 1024;
/** Small enough to stay in the processor's cache while its lines are parsed. */
const READ_BYTES = 256 * 1024;

/** Fills the start of a buffer and gives the number of bytes, which is 0 only at the end. */
export type Read = (into: Buffer) => number;

/** Ends the reading once `limit` bytes have passed. */
export function upTo(limit: number, read: Read): Read {
  let left = limit;
  return (into) => {
    const count = left > 0 ? read(into) : 0;
    left -= count;
    return count;
  };
}

export interface LineOptions {
  /** The byte to start from. */
  start?: number;
  maxLineBytes?: number;
  onRead?(bytes: number): void;
  /** Stands between the file and its lines, to inflate it. */
  through?(read: Read): Read;
}

/**
 * A file's lines, split on the newline byte alone, with null for a line over the limit.
 * Each is a view that is valid until the next one is asked for.
 */
export function* readLines(path: string, options: LineOptions = {}): Generator<Buffer | null> {
  const { maxLineBytes = MAX_LINE_BYTES, onRead } = options;
  const file = openSync(path, 'r');
  try {
    let position = options.start ?? 0;
    const fromFile: Read = (into) => {
      const count = readSync(file, into, 0, into.length, position);
      position += count;
      onRead?.(count);
      return count;
    };
    const read = options.through?.(fromFile) ?? fromFile;
    let buffer = Buffer.allocUnsafe(FIRST_READ_BYTES);
    let held = 0;
    let oversized = false;
    for (;;) {
      const count = read(buffer.subarray(held));
      if (count === 0) break;
      const filled = buffer.subarray(0, held + count);
      let start = 0;
      for (let end = filled.indexOf(NEWLINE, held); end >= 0; end = filled.indexOf(NEWLINE, start)) {
        yield oversized || end - start > maxLineBytes ? null : filled.subarray(start, end);
        oversized = false;
        start = end + 1;
      }
      oversized ||= filled.length - start > maxLineBytes;
      held = oversized ? 0 : filled.length - start;
      const wanted = Math.max(READ_BYTES, Math.min(held * 2, maxLineBytes + 1));
      if (wanted > buffer.length) buffer = Buffer.allocUnsafe(wanted);
      filled.copy(buffer, 0, start, start + held);
    }
    if (oversized) yield null;
    else if (held > 0) yield buffer.subarray(0, held);
  } finally {
    closeSync(file);
  }
}
