import { renameSync } from 'node:fs';
import { fields, string } from '@vibe-replay/model';

const IN_USE = ['EPERM', 'EBUSY', 'EACCES'];
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640, 1280];

/**
 * Windows refuses a rename while a virus scanner, an indexer or a reader has either file open, so there it is tried again.
 * `beforeRetry` can throw to give up.
 */
export function renamePatiently(from: string, to: string, beforeRetry?: () => void): void {
  for (const pause of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!IN_USE.includes(string(fields(error).code) ?? '')) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    beforeRetry?.();
  }
  renameSync(from, to);
}
