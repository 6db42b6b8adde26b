import { closeSync, openSync, readSync } from 'node:fs';

/** The layout is specified in RFC 8878, section 3.1. */
const MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a50;
const FRAME_HEADER_BYTES = 18;
const FULL_BLOCK_BYTES = 128 * 1024;
const RUN_BLOCK = 1;

function frameOf(head: Buffer): { length: number; window: number; stated: number; hasChecksum: boolean } {
  const [flags, descriptor] = [head.readUInt8(4), head.readUInt8(5)];
  const isOneSegment = (flags & 0x20) !== 0;
  const start = (isOneSegment ? 5 : 6) + ((1 << (flags & 3)) >> 1);
  const width = flags >> 6 ? 1 << (flags >> 6) : Number(isOneSegment);
  const size = Buffer.concat([head.subarray(start, start + width)], 8);
  const stated = Number(size.readBigUInt64LE()) + (width === 2 ? 256 : 0);
  const window = isOneSegment ? stated : 2 ** (7 + (descriptor >> 3)) * (8 + (descriptor & 7));
  return { length: start + width, window, stated, hasChecksum: (flags & 4) !== 0 };
}

/**
 * What inflating a file can take, from its headers alone. A block does not state its inflated size, so each counts as
 * full. The count stops at damage, or once it passes `enough`.
 */
export function demandsOf(path: string, enough: number): { bytes: number; window: number } {
  const file = openSync(path, 'r');
  const head = Buffer.alloc(FRAME_HEADER_BYTES);
  let [position, bytes, window] = [0, 0, 0];
  const readOn = (): boolean => bytes <= enough && readSync(file, head.fill(0), 0, head.length, position) > 0;
  try {
    while (readOn()) {
      if ((head.readUInt32LE() & ~0xf) === SKIPPABLE_MAGIC) {
        position += 8 + head.readUInt32LE(4);
        bytes += FULL_BLOCK_BYTES;
        continue;
      }
      if (head.readUInt32LE() !== MAGIC || head.readUInt8(4) & 8) break;
      const frame = frameOf(head);
      const stated = bytes + frame.stated;
      window = Math.max(window, frame.window);
      position += frame.length;
      for (let isLast = false; !isLast && readOn(); ) {
        const block = head.readUIntLE(0, 3);
        isLast = (block & 1) === 1;
        position += 3 + (((block >> 1) & 3) === RUN_BLOCK ? 1 : block >> 3);
        bytes += Math.max(FULL_BLOCK_BYTES, block >> 3);
      }
      bytes = Math.max(bytes, stated);
      if (frame.hasChecksum) position += 4;
    }
    return { bytes, window };
  } finally {
    closeSync(file);
  }
}
