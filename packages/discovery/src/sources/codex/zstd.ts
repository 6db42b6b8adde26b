import { formatBytes, UserError } from '@vibe-replay/model';
import { Decompress } from 'fzstd';
import { MAX_FILE_BYTES, readHead } from '../../files.ts';
import type { Read } from '../../lines.ts';

/** The same as for a plain file, so that compressing a session never changes whether it can be read. */
const MAX_INFLATED_BYTES = MAX_FILE_BYTES;
/** Four bytes can stand for 128 kB, so small steps keep memory bounded. */
const STEP_BYTES = 2048;
const FRAME_HEADER_BYTES = 18;

export const isCompressed = (path: string): boolean => readHead(path, 4).toString('hex') === '28b52ffd';

/** The inflated size that a frame's header states, or 0 where it is small or not stated (RFC 8878, 3.1.1.1). */
function statedSize(head: Buffer): number {
  const flags = head[4] ?? 0;
  if (flags >> 6 < 2 || head.length < FRAME_HEADER_BYTES) return 0;
  const start = (flags & 0x20 ? 5 : 6) + ((1 << (flags & 3)) >> 1);
  return flags >> 6 === 2 ? head.readUInt32LE(start) : Number(head.readBigUInt64LE(start));
}

function refuseOver(limit: number, bytes: number, path: string): void {
  if (bytes > limit) throw new UserError(`${path} inflates to more than the limit of ${formatBytes(limit)}.`);
}

export const refuseStatedSize = (path: string): void =>
  refuseOver(MAX_INFLATED_BYTES, statedSize(readHead(path, FRAME_HEADER_BYTES)), path);

/** Inflates a file as it is read. Damage ends it early, after all that was intact. */
export function inflating(path: string, read: Read, onDamage: () => void, limit = MAX_INFLATED_BYTES): Read {
  const blocks: Uint8Array[] = [];
  let [size, ended] = [0, false];
  const inflater = new Decompress((block) => {
    size += block.length;
    if (block.length) blocks.push(block);
  });
  return (into) => {
    while (!blocks.length && !ended) {
      const buffer = Buffer.allocUnsafe(STEP_BYTES);
      const step = buffer.subarray(0, read(buffer));
      ended = step.length === 0;
      try {
        inflater.push(step, ended);
      } catch {
        ended = true;
        onDamage();
      }
      refuseOver(limit, size, path);
    }
    const block = blocks.shift() ?? new Uint8Array();
    if (block.length > into.length) blocks.unshift(block.subarray(into.length));
    into.set(block.subarray(0, into.length));
    return Math.min(block.length, into.length);
  };
}
