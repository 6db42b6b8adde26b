import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { type Listing, type Progress, readConfig, sessionKey } from '@vibe-replay/discovery';
import { fields, grouped, jsonText, UserError } from '@vibe-replay/model';
import { causeOf, type Host, makePrivateFolder, ownFiles, withLock, writeAtomically } from '@vibe-replay/platform';
import { archiveFolder, lostArchive, machineFile, machineName, safeName, usedArchives } from '../locate.ts';
import { findInArchives } from '../read/search.ts';
import { expiryTest } from '../status.ts';
import { archiveSession, type Change } from './session.ts';
import { type Verified, verifyEntries } from './verify.ts';

export interface Archived {
  id: string;
  source: string;
  title: string;
  /** `diverged`: the session has lost something, so the earlier copy stays too. `gone`: only the archive has it. */
  outcome: Change | 'gone' | 'failed';
  error: string | null;
}

export interface ArchiveOptions {
  /** The folder to write to, instead of the user's own archive. */
  folder?: string;
  /** Whose hashes to check: every session's in the archive, or all given ones'. By default, those that will soon expire. */
  verify?: 'all' | 'given';
  /** Starts afresh in a configured folder whose archive is lost. */
  isNew?: boolean;
  /** Called once if another run has to finish first. */
  onWait?(): void;
}

/** Two machines can have one name, so the folder's has a random part, which stays if the machine is renamed. */
function machineFolder(archive: string, host: Host): string {
  const known = machineName(host);
  const name = known ?? `${safeName(hostname())}-${randomBytes(4).toString('hex')}`;
  const save = (archives: string[]): void =>
    writeAtomically(machineFile(host), [`${jsonText({ version: 1, folder: name, archives })}\n`]);
  const used = usedArchives(host);
  if (!known) save(used);
  try {
    makePrivateFolder(join(archive, name));
  } catch (error) {
    throw new UserError(`Cannot write in ${archive}: ${causeOf(error)}. Choose another folder with --to.`);
  }
  if (!used.includes(archive)) save([...used, archive]);
  return join(archive, name);
}

type Outcome = Pick<Archived, 'outcome' | 'error'>;

/** Of the outcomes of a session's several files, the first in this order is told. */
const TELLING: Archived['outcome'][] = ['failed', 'diverged', 'updated', 'added', 'unchanged'];

/** Every copy of a conversation among its assistant's files, under the id that was recorded. */
const liveFiles = (listing: Listing): Listing[] =>
  listing.archived ? [] : [listing.original ?? listing, ...(listing.twins ?? [])];

async function outcomeOfFile(live: Listing, folder: string, host: Host, rivals: string[]): Promise<Outcome> {
  if (live.bundled)
    return { outcome: 'failed', error: `${live.path} is a replay or an export, not an assistant’s own record.` };
  try {
    return { outcome: await archiveSession(live, folder, host, rivals), error: null };
  } catch (error) {
    const { syscall, path = live.path } = fields(error);
    return { outcome: 'failed', error: syscall ? `Cannot read ${path}: ${causeOf(error)}.` : causeOf(error) };
  }
}

async function outcomeOf(
  listing: Listing,
  folder: string,
  host: Host,
  sameId: Map<string, Listing[]>,
): Promise<Outcome> {
  const files = liveFiles(listing);
  const rivals = sameId.get(sessionKey(listing.original ?? listing))?.map(({ path }) => resolve(path)) ?? [];
  const outcomes: Outcome[] = [];
  for (const file of files) outcomes.push(await outcomeOfFile(file, folder, host, rivals));
  outcomes.sort((a, b) => TELLING.indexOf(a.outcome) - TELLING.indexOf(b.outcome));
  return outcomes[0] ?? { outcome: 'gone', error: null };
}

async function checkHashes(
  listings: Listing[],
  host: Host,
  progress: Progress,
  { folder, verify }: ArchiveOptions,
): Promise<Verified> {
  const live = listings.flatMap(liveFiles);
  const keys = new Set((verify ? listings : live.filter(expiryTest(host))).map(sessionKey));
  const folders = folder === undefined ? undefined : [folder];
  const entries = verify || keys.size ? findInArchives(folders, host, progress).entries : [];
  const wanted = entries.filter(
    (entry) => verify === 'all' || (keys.has(sessionKey(entry)) && (verify || !entry.host)),
  );
  return verifyEntries(wanted, live, progress);
}

/** Copies what is new in these sessions into the archive. One that fails costs only itself. */
export async function archiveSessions(
  listings: Listing[],
  host: Host,
  progress: Progress,
  options: ArchiveOptions = {},
): Promise<{ folder: string; sessions: Archived[]; verified: Verified }> {
  // A config that cannot be read may name another folder.
  if (options.folder === undefined) await readConfig(host);
  const folder = options.folder ?? archiveFolder(host);
  const lost = lostArchive(host);
  if (lost?.path === folder && !options.isNew)
    throw new UserError(
      `Cannot use ${folder}: ${lost.reason}.\n` +
        'Nothing was archived. If that archive is gone for good, "vibe-replay archive --new" starts another there.',
    );
  const sessions: Archived[] = [];
  let verified: Verified = { files: 0, mended: [], damaged: [] };
  const archiveAll = async (): Promise<void> => {
    const own = machineFolder(folder, host);
    const sameId = grouped(listings.flatMap(liveFiles), sessionKey);
    progress.start('Archiving', listings.length);
    for (const listing of listings) {
      const { id, source, title } = listing;
      sessions.push({ id, source, title, ...(await outcomeOf(listing, own, host, sameId)) });
      progress.advance(1);
    }
    verified = await checkHashes(listings, host, progress, options);
  };
  if (listings.length || options.verify || options.isNew)
    await withLock(join(ownFiles(host).data, 'archive.lock'), archiveAll, options.onWait);
  return { folder, sessions, verified };
}
