import { closeSync, fstatSync, openSync } from 'node:fs';
import { isMissing, readAt, readHead } from '../files.ts';
import { digest } from '../hash.ts';
import { WAL_HEADER_BYTES, WalIndex } from './wal.ts';

/** Within one tick of the clock, two writes can share a modification time. */
const SETTLE_MS = 20;

function orIfMissing<Value>(read: () => Value, otherwise: Value): Value {
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return otherwise;
    throw error;
  }
}

const fingerprint = (bytes: Buffer): string => digest('sha1', bytes, 'base64');

/**
 * A database as it stood at one commit: its file with the write-ahead log laid over it. No lock is taken and
 * nothing is written, so a writer can spoil it at any time. What was read counts only while `holds()` is true.
 */
export class Snapshot {
  readonly length: number;
  /** False while a rollback journal is live or the file has only just changed. Nothing may be read then. */
  readonly settled: boolean;
  readonly journalIsLive: boolean;
  /** FAT keeps times to 2 s, and Windows need not update them while a writer has the file open. */
  readonly distrustsTimes: boolean;
  bytesRead = 0;
  private readonly main: number;
  private walFile: number | null = null;
  private readonly wal: WalIndex | null = null;
  private readonly pageSize: number;
  private readonly stamp: string;
  private readonly fromMain = new Map<number, string>();
  private cameShort = false;

  constructor(
    private readonly path: string,
    platform: NodeJS.Platform,
  ) {
    this.main = openSync(path, 'r');
    try {
      const { size, mtimeNs } = fstatSync(this.main, { bigint: true });
      const { text, journalIsLive, walHeader } = this.markers();
      this.stamp = `${text} ${size} ${mtimeNs}`;
      this.journalIsLive = journalIsLive;
      const age = Date.now() - Number(mtimeNs / 1_000_000n);
      this.settled = !journalIsLive && !(age > -SETTLE_MS && age < SETTLE_MS);
      this.distrustsTimes = platform === 'win32' || /^\/mnt\/[a-z]\//.test(path) || mtimeNs % 10_000_000n === 0n;
      if (this.settled && walHeader.length) this.walFile = orIfMissing(() => openSync(`${path}-wal`, 'r'), null);
      if (this.walFile !== null) this.wal = WalIndex.under(walHeader, this.walFile);
      const header = readAt(this.main, 0, 18);
      const declared = header.length === 18 ? header.readUInt16BE(16) : 0;
      this.pageSize = this.wal?.pageCount ? this.wal.pageSize : declared === 1 ? 65536 : Math.max(512, declared);
      this.length = this.wal?.pageCount ? this.wal.pageCount * this.pageSize : Number(size);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** The change counter, the journal and the log's header. The log's size is left out: appending does no harm. */
  private markers(): { text: string; journalIsLive: boolean; walHeader: Buffer } {
    const counter = readAt(this.main, 24, 4).toString('hex');
    const none: Buffer = Buffer.alloc(0);
    const journalIsLive = orIfMissing(() => readHead(`${this.path}-journal`, 8), none).some((byte) => byte !== 0);
    const walHeader = orIfMissing(() => readHead(`${this.path}-wal`, WAL_HEADER_BYTES), none);
    return { text: `${counter} ${journalIsLive} ${walHeader.toString('hex')}`, journalIsLive, walHeader };
  }

  private mainPage(page: number): Buffer {
    return readAt(this.main, (page - 1) * this.pageSize, this.pageSize);
  }

  private page(page: number): Buffer {
    const offset = this.wal?.pages.get(page);
    const logged = offset !== undefined && this.walFile !== null;
    const bytes = logged ? readAt(this.walFile ?? -1, offset, this.pageSize) : this.mainPage(page);
    this.bytesRead += bytes.length;
    if (this.distrustsTimes && !logged && !this.fromMain.has(page)) this.fromMain.set(page, fingerprint(bytes));
    // A file that was cut short is corrupt, not busy, and SQLite will say so.
    this.cameShort ||= logged && bytes.length < this.pageSize;
    const whole = bytes.length < this.pageSize ? Buffer.concat([bytes], this.pageSize) : bytes;
    // Version 1 in the header stops SQLite from looking for a log of its own.
    return page === 1 ? whole.fill(1, 18, 20) : whole;
  }

  read(start: number, end: number): Uint8Array {
    const first = Math.floor(start / this.pageSize);
    const pages = Array.from({ length: Math.ceil(end / this.pageSize) - first }, (_, index) =>
      this.page(first + index + 1),
    );
    const bytes = pages.length === 1 ? (pages[0] as Buffer) : Buffer.concat(pages);
    return bytes.subarray(start - first * this.pageSize, end - first * this.pageSize);
  }

  /** Without times: each page from the main file must read the same again, and not be one that a checkpoint just put there. */
  private pagesHold(): boolean {
    let copied = false;
    this.wal?.readOn((page, offset) => {
      copied ||=
        this.fromMain.has(page) &&
        this.fromMain.get(page) === fingerprint(readAt(this.walFile ?? -1, offset, this.pageSize));
    });
    return !copied && [...this.fromMain].every(([page, before]) => fingerprint(this.mainPage(page)) === before);
  }

  holds(): boolean {
    if (this.cameShort || (this.distrustsTimes && !this.pagesHold())) return false;
    const { text } = this.markers();
    const { size, mtimeNs } = fstatSync(this.main, { bigint: true });
    return this.stamp === `${text} ${size} ${mtimeNs}`;
  }

  close(): void {
    closeSync(this.main);
    if (this.walFile !== null) closeSync(this.walFile);
  }
}
