import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { entriesOf, type OnUnreadable, statOf } from '@vibe-replay/platform';

const MAX_ENTRIES = 100_000;

/** Besides git's and npm's folders: where desktops and syncing programs keep deleted files, and our half-written ones. */
const PASSED_OVER = /^(?:\.git|node_modules|\.stversions|\.dropbox\.cache|\.Trash.*|\.vibe-replay-.*\.tmp)$/;

/** The files below a folder, shallowest first. Links are followed, and each folder is entered once. */
export function walk(top: string, cacheFolder: string, onUnreadable: OnUnreadable): string[] {
  const files: string[] = [];
  const folders = [top];
  const entered = new Set([realpathSync(top)]);
  let count = 0;
  for (const folder of folders) {
    for (const path of entriesOf(folder, onUnreadable)) {
      if (PASSED_OVER.test(basename(path)) || path === cacheFolder) continue;
      if (++count > MAX_ENTRIES) {
        const limit = MAX_ENTRIES.toLocaleString('en');
        onUnreadable(top, `only its first ${limit} files and folders were searched. Name a folder further down`);
        return files;
      }
      const stat = statOf(path);
      if (stat?.isFile()) files.push(path);
      if (!stat?.isDirectory()) continue;
      const real = realpathSync(path);
      if (!entered.has(real)) folders.push(path);
      entered.add(real);
    }
  }
  return files;
}
