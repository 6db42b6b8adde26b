import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { writeAtomically } from '@vibe-replay/platform';

// A file of numbered pieces, any of which can be read and checked alone.
// It opens with the number of pieces, and then the offset, length and checksum of each.

const NUMBERS_PER_PIECE = 3;
const BYTES = Uint32Array.BYTES_PER_ELEMENT;

export class DamagedSegment extends Error {
  constructor(readonly segment: string) {
    super(`The index segment ${segment} cannot be read.`);
  }
}

export const bytesOf = (numbers: ArrayLike<number>): Uint8Array => new Uint8Array(Uint32Array.from(numbers).buffer);

export const numbersOf = ({ buffer, byteOffset, length }: Uint8Array): Uint32Array =>
  new Uint32Array(buffer, byteOffset, length / BYTES);

export function writePieces(path: string, pieces: Uint8Array[]): void {
  const table = [pieces.length];
  let offset = BYTES * (1 + NUMBERS_PER_PIECE * pieces.length);
  for (const piece of pieces) {
    table.push(offset, piece.length, crc32(piece));
    offset += piece.length;
  }
  writeAtomically(path, [bytesOf(table), ...pieces], { isCache: true });
}

export class PieceFile {
  private file = -1;
  private size = 0;
  private table: Uint32Array = new Uint32Array();

  constructor(private readonly path: string) {}

  open(): void {
    try {
      this.file = openSync(this.path, 'r');
      this.size = fstatSync(this.file).size;
    } catch {
      throw this.damage();
    }
    const [count = 0] = numbersOf(this.read(0, BYTES));
    this.table = numbersOf(this.read(BYTES, BYTES * NUMBERS_PER_PIECE * count));
  }

  private damage(): DamagedSegment {
    return new DamagedSegment(basename(this.path));
  }

  private read(offset: number, length: number): Buffer {
    try {
      const bytes = Buffer.allocUnsafeSlow(Math.min(length, this.size));
      if (readSync(this.file, bytes, 0, length, offset) === length) return bytes;
    } catch {
      // An error of the disk is damage too.
    }
    throw this.damage();
  }

  piece(number: number): Buffer {
    const at = number * NUMBERS_PER_PIECE;
    const bytes = this.read(this.table[at] ?? 0, this.table[at + 1] ?? 0);
    // No piece is empty, but a table of zeros would say so, with the right checksum.
    if (!bytes.length || crc32(bytes) !== this.table[at + 2]) throw this.damage();
    return bytes;
  }

  close(): void {
    if (this.file >= 0) closeSync(this.file);
    this.file = -1;
  }
}
