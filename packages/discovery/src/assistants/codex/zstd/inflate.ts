import { formatBytes, UserError } from '@vibe-replay/model';
import type { Read } from '@vibe-replay/platform';
import { MAX_FILE_BYTES, readHead } from '@vibe-replay/platform';
import { Decompress } from 'fzstd';
import { demandsOf } from './frames.ts';

const MAX_INFLATED_BYTES = MAX_FILE_BYTES;
/** Four bytes can stand for 128 kB, so small steps keep memory bounded. */
const STEP_BYTES = 2048;
/** The inflater moves its whole window after each block. This is the widest of zstd's levels 1 to 19. */
const MAX_WINDOW_BYTES = 8 * 1024 * 1024;

export const isCompressed = (path: string): boolean => readHead(path, 4).toString('hex') === '28b52ffd';

function refuseDemanding(path: string): void {
  const { bytes, window } = demandsOf(path, MAX_INFLATED_BYTES);
  const advice = 'If you trust it, unpack it with "zstd -d" and open the result.';
  if (bytes > MAX_INFLATED_BYTES)
    throw new UserError(`${path} can inflate to more than the limit of ${formatBytes(MAX_INFLATED_BYTES)}.\n${advice}`);
  if (window > MAX_WINDOW_BYTES)
    throw new UserError(`${path} needs a zstd window over the limit of ${formatBytes(MAX_WINDOW_BYTES)}.\n${advice}`);
}

/** Inflates a file as it is read. Damage ends it early, after all that was intact. */
export function inflating(path: string, read: Read, onDamage: () => void): Read {
  refuseDemanding(path);
  const blocks: Uint8Array[] = [];
  let ended = false;
  const inflater = new Decompress((block) => {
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
    }
    const block = blocks.shift() ?? new Uint8Array();
    if (block.length > into.length) blocks.unshift(block.subarray(into.length));
    into.set(block.subarray(0, into.length));
    return Math.min(block.length, into.length);
  };
}
