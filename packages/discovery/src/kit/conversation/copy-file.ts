import { readFileSync } from 'node:fs';
import { UserError } from '@vibe-replay/model';
import { sha256, statOf, writeAtomically } from '@vibe-replay/platform';

export interface CopyFile {
  /** Whether something other than the copy is there. */
  isTaken(): boolean;
  write(): void;
}

/** A file that replaces nothing but itself. With `hasClock`, its first line says when it was written, and may differ. */
export function copyFile(path: string, lines: string[], { hasClock = false } = {}): CopyFile {
  function isTaken(): boolean {
    const stat = statOf(path);
    if (!stat?.isFile()) return stat !== null;
    const bytes = readFileSync(path);
    if (hasClock) return sha256(bytes.subarray(bytes.indexOf('\n') + 1)) !== sha256(lines.slice(1));
    return sha256(bytes) !== sha256(lines);
  }
  function beforeReplace(): void {
    if (isTaken()) throw new UserError(`${path} changed while it was being written. Try again.`);
  }
  return { isTaken, write: () => writeAtomically(path, lines, { beforeReplace }) };
}
