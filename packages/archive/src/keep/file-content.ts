import { closeSync, fstatSync, openSync } from 'node:fs';
import type { Part } from '@vibe-replay/discovery';
import { readAt, statOf } from '@vibe-replay/platform';

const CHUNK_BYTES = 4 << 20;

/** A file as long as it was when opened, however it grows afterwards. */
export interface Content {
  size: number;
  mtimeMs: number;
  /** Its first `length` bytes, in pieces. There are fewer if it has been cut short since. */
  chunks(length?: number): Iterable<Uint8Array>;
}

export function withContent<Result>({ path, excerpt }: Part, work: (content: Content) => Result): Result {
  if (excerpt)
    return work({
      size: excerpt.length,
      mtimeMs: statOf(path)?.mtimeMs ?? 0,
      chunks: (length) => [excerpt.subarray(0, length)],
    });
  const file = openSync(path, 'r');
  try {
    const { size, mtimeMs } = fstatSync(file);
    function* chunks(length = size): Generator<Uint8Array> {
      for (let position = 0; position < length; ) {
        const bytes = readAt(file, position, Math.min(CHUNK_BYTES, length - position));
        if (!bytes.length) return;
        position += bytes.length;
        yield bytes;
      }
    }
    return work({ size, mtimeMs, chunks });
  } finally {
    closeSync(file);
  }
}
