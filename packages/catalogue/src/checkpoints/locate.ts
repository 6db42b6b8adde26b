import { rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { entriesOf, type Host, headOf, ownFiles, sha256, sideText, statOf } from '@vibe-replay/platform';

// Every listing asks whether it is in a repository with checkpoints, so this looks at git's files and starts no git.

export const BRANCH = 'entire/checkpoints/v1';
export const REFS = 'refs/entire/checkpoints';

/** The git folder that all worktrees share, for the repository that holds a folder. */
function commonFolderOf(folder: string): string | null {
  const marker = join(folder, '.git');
  const stat = statOf(marker);
  if (!stat) return dirname(folder) === folder ? null : commonFolderOf(dirname(folder));
  const own = stat.isFile() ? resolve(folder, headOf(marker).replace('gitdir:', '').trim()) : marker;
  return resolve(own, headOf(join(own, 'commondir')).trim());
}

function mayHaveCheckpoints(common: string): boolean {
  const branchFolders = [join(common, 'refs', 'heads'), ...entriesOf(join(common, 'refs', 'remotes'))];
  return (
    !!statOf(join(common, REFS)) ||
    branchFolders.some((folder) => statOf(join(folder, BRANCH))) ||
    sideText(join(common, 'packed-refs')).includes('entire/checkpoints/') ||
    // A reftable shortens names, so there Entire's settings are the sign.
    (!!statOf(join(common, 'reftable')) && !!statOf(join(common, '..', '.entire')))
  );
}

/** The git folder of the repository around a folder, if it seems to have Entire's checkpoints. */
export function checkpointedRepository(folder: string): string | null {
  const common = commonFolderOf(folder);
  return common && mayHaveCheckpoints(common) ? common : null;
}

const cacheOfAll = (host: Host): string => join(ownFiles(host).cache, 'checkpoints');

/** Holds what was taken from one repository. */
export const cacheOf = (host: Host, common: string): string => join(cacheOfAll(host), sha256(common).slice(0, 16));

/** The file there that names the repository. */
export const ORIGIN_NAME = 'repository';

/** Removes what was taken from repositories that are gone. */
export function sweepCheckpoints(host: Host): void {
  for (const folder of entriesOf(cacheOfAll(host))) {
    const common = headOf(join(folder, ORIGIN_NAME));
    try {
      if (common && !statOf(common)) rmSync(folder, { recursive: true, force: true });
    } catch {
      // A read-only cache is left as it is.
    }
  }
}
