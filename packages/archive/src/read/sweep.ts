import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { entriesOf, type Host, isRunning, ownFiles } from '@vibe-replay/platform';

/** Holds a folder for each archived session that is being read, named by the reader's process id. */
export const mirrorsFolder = (host: Host): string => join(ownFiles(host).cache, 'mirrors');

/** A folder for mirrors, and what their names start with. */
export interface MirrorPlace {
  folder: string;
  prefix: string;
}

export const inCache = (host: Host): MirrorPlace => ({ folder: mirrorsFolder(host), prefix: '' });

/** For when the cache is read-only or full. */
export const inTemporaryFolder = (): MirrorPlace => ({ folder: tmpdir(), prefix: 'vibe-replay-mirror-' });

/** Removes what killed runs left inflated. */
export function sweepMirrors(host: Host, { folder, prefix }: MirrorPlace = inCache(host)): void {
  for (const mirror of entriesOf(folder).filter((path) => basename(path).startsWith(prefix))) {
    const pid = Number.parseInt(basename(mirror).slice(prefix.length), 10);
    try {
      if (!isRunning(pid)) rmSync(mirror, { recursive: true, force: true });
    } catch {
      // Another run is removing it too, or the folder is read-only.
    }
  }
}
