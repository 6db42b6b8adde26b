import { readSync } from 'node:fs';

/** The layout is specified at sqlite.org/fileformat2.html. */
export const WAL_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const MAGIC = 0x377f0682;
const FRAMES_PER_READ = 256;

type Checksum = [number, number];

function addToChecksum([a, b]: Checksum, view: DataView, start: number, end: number, littleEndian: boolean): Checksum {
  for (let offset = start; offset < end; offset += 8) {
    a = (a + view.getUint32(offset, littleEndian) + b) >>> 0;
    b = (b + view.getUint32(offset + 4, littleEndian) + a) >>> 0;
  }
  return [a, b];
}

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The committed part of a write-ahead log, under one header. */
export class WalIndex {
  /** The offset in the log of each page's newest committed content. */
  readonly pages = new Map<number, number>();
  /** The database's size in pages at the last commit, or 0 if there is none. */
  pageCount = 0;
  private end = WAL_HEADER_BYTES;
  private checksum: Checksum;

  private constructor(
    private readonly file: number,
    private readonly header: Buffer,
    readonly pageSize: number,
    private readonly littleEndian: boolean,
  ) {
    this.checksum = addToChecksum([0, 0], viewOf(header), 0, 24, littleEndian);
  }

  /** Null for a header that SQLite would ignore too. */
  static under(header: Buffer, file: number): WalIndex | null {
    if (header.length < WAL_HEADER_BYTES || (header.readUInt32BE(0) & ~1) !== MAGIC) return null;
    const pageSize = header.readUInt32BE(8);
    if (pageSize < 512 || pageSize > 65536 || pageSize & (pageSize - 1)) return null;
    const index = new WalIndex(file, header, pageSize, header.readUInt32BE(0) === MAGIC);
    const [a, b] = index.checksum;
    if (a !== header.readUInt32BE(24) || b !== header.readUInt32BE(28)) return null;
    index.readOn((page, offset) => index.pages.set(page, offset));
    return index;
  }

  /** Visits the frames committed since the last call. It stops at the first whose salts or checksum do not hold. */
  readOn(visit: (page: number, offset: number) => void): void {
    const frameSize = FRAME_HEADER_BYTES + this.pageSize;
    const bytes = Buffer.allocUnsafe(frameSize * FRAMES_PER_READ);
    const view = viewOf(bytes);
    const uncommitted: [page: number, offset: number][] = [];
    let checksum = this.checksum;
    for (let position = this.end; ; position += bytes.length) {
      const length = readSync(this.file, bytes, 0, bytes.length, position);
      for (let frame = 0; frame + frameSize <= length; frame += frameSize) {
        checksum = addToChecksum(checksum, view, frame, frame + 8, this.littleEndian);
        checksum = addToChecksum(checksum, view, frame + FRAME_HEADER_BYTES, frame + frameSize, this.littleEndian);
        const holds = checksum[0] === view.getUint32(frame + 16) && checksum[1] === view.getUint32(frame + 20);
        if (!holds || this.header.compare(bytes, frame + 8, frame + 16, 16, 24) !== 0) return;
        uncommitted.push([view.getUint32(frame), position + frame + FRAME_HEADER_BYTES]);
        const pageCount = view.getUint32(frame + 4);
        if (pageCount === 0) continue;
        for (const [page, offset] of uncommitted.splice(0)) visit(page, offset);
        [this.pageCount, this.checksum, this.end] = [pageCount, checksum, position + frame + frameSize];
      }
      if (length < bytes.length) return;
    }
  }
}
