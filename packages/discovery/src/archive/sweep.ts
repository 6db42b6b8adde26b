import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { entriesOf } from '../files.ts';
import { type Host, ownFiles } from '../host.ts';
import { isRunning } from '../processes.ts';

/** Holds a folder for each archived session that is being read, named by the reader's process id. */
export const mirrorsFolder = (host: Host): string => join(ownFiles(host).cache, 'mirrors');

/** Removes what killed runs left inflated. */
export function sweepMirrors(host: Host): void {
  for (const mirror of entriesOf(mirrorsFolder(host))) {
    try {
      if (!isRunning(Number.parseInt(basename(mirror), 10))) rmSync(mirror, { recursive: true, force: true });
    } catch {
      // Another run is removing it too, or the cache is read-only.
    }
  }
}
