import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { join } from 'node:path';
import {
  archiveFolder,
  causeOf,
  type Host,
  type Listing,
  machineFile,
  machineName,
  ownFiles,
  type Progress,
  readConfig,
  safeName,
} from '@vibe-replay/discovery';
import { fields, jsonText, UserError } from '@vibe-replay/model';
import { makePrivateFolder, withLock, writeAtomically } from '@vibe-replay/storage';
import { archiveSession, type Change } from './session.ts';

export interface Archived {
  id: string;
  source: string;
  title: string;
  /** `diverged`: the session has lost something, so the earlier copy stays too. `gone`: only the archive has it. */
  outcome: Change | 'gone' | 'failed';
  error: string | null;
}

export interface ArchiveOptions {
  /** Instead of the user's own archive. */
  folder?: string;
  /** Called once if another run has to finish first. */
  onWait?(): void;
}

/** Two machines can have one name, so the folder's has a random part, which stays if the machine is renamed. */
function machineFolder(archive: string, host: Host): string {
  let name = machineName(host);
  if (!name) {
    name = `${safeName(hostname())}-${randomBytes(4).toString('hex')}`;
    writeAtomically(machineFile(host), [`${jsonText({ version: 1, folder: name })}\n`]);
  }
  try {
    makePrivateFolder(join(archive, name));
  } catch (error) {
    throw new UserError(`Cannot write in ${archive}: ${causeOf(error)}. Choose another folder with --to.`);
  }
  return join(archive, name);
}

async function outcomeOf(listing: Listing, folder: string, host: Host): Promise<Pick<Archived, 'outcome' | 'error'>> {
  const live = listing.archived ? listing.live : listing;
  if (!live) return { outcome: 'gone', error: null };
  if (live.bundled)
    return { outcome: 'failed', error: `${live.path} is a replay or an export, not an assistant’s own record.` };
  try {
    return { outcome: await archiveSession(live, folder, host), error: null };
  } catch (error) {
    const { syscall, path = live.path } = fields(error);
    return { outcome: 'failed', error: syscall ? `Cannot read ${path}: ${causeOf(error)}.` : causeOf(error) };
  }
}

/** Copies what is new in these sessions into the archive. One that fails costs only itself. */
export async function archiveSessions(
  listings: Listing[],
  host: Host,
  progress: Progress,
  options: ArchiveOptions = {},
): Promise<{ folder: string; sessions: Archived[] }> {
  // A config that cannot be read may name another folder.
  if (options.folder === undefined) await readConfig(host);
  const folder = options.folder ?? archiveFolder(host);
  const sessions: Archived[] = [];
  const archiveAll = async (): Promise<void> => {
    const own = machineFolder(folder, host);
    progress.start('Archiving', listings.length);
    for (const listing of listings) {
      const { id, source, title } = listing;
      sessions.push({ id, source, title, ...(await outcomeOf(listing, own, host)) });
      progress.advance(1);
    }
  };
  if (listings.length) await withLock(join(ownFiles(host).data, 'archive.lock'), archiveAll, options.onWait);
  return { folder, sessions };
}
