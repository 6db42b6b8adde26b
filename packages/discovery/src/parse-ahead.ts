/**
 * A second thread goes ahead of a large file's reader and parses the long lines, which are mostly text and so are quick
 * to hand over. The reader never waits for it, and parses whatever has not arrived: the result is the same if it is
 * slow, or dies.
 */
import type { MessagePort } from 'node:worker_threads';
import { parseJson } from '@vibe-replay/model';
import { decode, statOf } from './files.ts';
import { readLines } from './lines.ts';

export interface Errand {
  path: string;
  port: MessagePort;
  /** How many kilobytes the reader has read. */
  reached: Int32Array;
}

/** `bytes` tells a line from what it was before the file changed. */
type Parsed = [line: number, bytes: number, value: unknown];

/** A smaller file is read sooner than the thread pays for its start. */
const LARGE_FILE_BYTES = 40_000_000;
const LONG_LINE_BYTES = 3000;
/** These two bound the memory that the thread, and the values that wait, can take. */
const LEAD_KB = 3000;
const LONGEST_LINE_BYTES = 4_000_000;

/** Loaded only when needed, since most commands start no thread. */
const threads = (): typeof import('node:worker_threads') => process.getBuiltinModule('node:worker_threads');

let workerScript: string | undefined;

/** Lets this thread's readers start another, with a script that runs `parse-ahead.worker.ts`. */
export function parseAheadWith(script: string): void {
  workerScript = script;
}

/** The second thread's part. */
export function parseAhead({ path, port, reached }: Errand): void {
  const batch: Parsed[] = [];
  let [line, kilobytes, isAhead] = [0, 0, false];
  const onRead = (count: number): void => {
    if (batch.length) port.postMessage(batch.splice(0).reverse());
    let reader = Atomics.load(reached, 0);
    for (; kilobytes > reader + LEAD_KB; reader = Atomics.load(reached, 0)) Atomics.wait(reached, 0, reader);
    isAhead = kilobytes >= reader;
    kilobytes += count / 1000;
  };
  for (const bytes of readLines(path, { onRead, maxLineBytes: LONGEST_LINE_BYTES })) {
    line++;
    if (isAhead && bytes && bytes.length > LONG_LINE_BYTES) batch.push([line, bytes.length, parseJson(decode(bytes))]);
  }
}

/** The reader's part. */
export class ParsedAhead {
  private readonly channel = new (threads().MessageChannel)();
  readonly errand: Errand;
  private bytesRead = 0;
  /** The next line is the last. */
  private waiting: Parsed[] = [];
  private stop?: () => unknown;

  constructor(path: string) {
    this.errand = { path, port: this.channel.port2, reached: new Int32Array(new SharedArrayBuffer(4)) };
  }

  /** Null where no second thread would help. */
  static start(path: string): ParsedAhead | null {
    if (!workerScript || (statOf(path)?.size ?? 0) < LARGE_FILE_BYTES) return null;
    const ahead = new ParsedAhead(path);
    const worker = new (threads().Worker)(workerScript, {
      workerData: ahead.errand,
      transferList: [ahead.errand.port],
    });
    worker.on('error', () => {}).unref();
    ahead.stop = () => worker.terminate();
    return ahead;
  }

  onRead(count: number): void {
    this.bytesRead += count;
    Atomics.store(this.errand.reached, 0, this.bytesRead / 1000);
    Atomics.notify(this.errand.reached, 0);
  }

  /** A line's value, or undefined if it is the reader's to parse. Lines are asked for in order. */
  take(line: number, bytes: number): unknown {
    while (bytes > LONG_LINE_BYTES) {
      if (!this.waiting.length) this.waiting = this.receive();
      const next = this.waiting.at(-1);
      if (!next || next[0] > line) break;
      this.waiting.pop();
      if (next[0] === line && next[1] === bytes) return next[2];
    }
    return undefined;
  }

  private receive(): Parsed[] {
    try {
      return threads().receiveMessageOnPort(this.channel.port1)?.message ?? [];
    } catch {
      // A value nests too deep for this thread's stack, which is the smaller.
      return [];
    }
  }

  close(): void {
    this.channel.port1.close();
    this.stop?.();
  }
}
