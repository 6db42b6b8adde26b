import { rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { threadId } from 'node:worker_threads';
import { entriesOf } from './files.ts';
import { sha256 } from './hash.ts';
import { isRunning } from './processes.ts';

/** A folder can be synced between machines, whose processes cannot be seen from here. */
const prefixOfMachine = (): string => `.vibe-replay-${sha256(hostname()).slice(0, 6)}-`;
const swept = new Set<string>();

function removeIfAbandoned(path: string, prefix: string): void {
  const name = basename(path);
  if (!name.startsWith(prefix) || isRunning(Number.parseInt(name.slice(prefix.length), 10))) return;
  try {
    rmSync(path, { force: true, recursive: true });
  } catch {
    // In a shared folder it can be another user's.
  }
}

/** A name beside `path` that no assistant lists. What killed runs left there under such names is removed. */
export function temporaryBeside(path: string): string {
  const [folder, prefix] = [dirname(path), prefixOfMachine()];
  for (const entry of swept.has(folder) ? [] : entriesOf(folder)) removeIfAbandoned(entry, prefix);
  swept.add(folder);
  return join(folder, `${prefix}${process.pid}-${threadId}-${sha256(path).slice(0, 6)}.tmp`);
}
