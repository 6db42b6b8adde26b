import { rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { type Description, descriptionOf, type Listing, NO_PROGRESS } from '@vibe-replay/discovery';
import { flatten, formatBytes, jsonText, type Session, type SessionEvent, UserError } from '@vibe-replay/model';
import { entriesOf, type Host, sha256, statOf, writeAtomically } from '@vibe-replay/platform';
import type { Entry } from '../entry.ts';
import {
  ARCHIVE_VERSION,
  type ArchivedFile,
  type Copy,
  latestCopy,
  MAX_SESSION_BYTES,
  mainFileOf,
  readEntry,
  sizeOfFiles,
} from '../entry.ts';
import { ENTRY_NAME, safeName } from '../locate.ts';
import { loadCopy } from '../read/mirror.ts';
import { isIntact, storePart } from './store.ts';

/** What an event says, in pieces that only grow while it is being written. */
function textsOf(event: SessionEvent): string[] {
  if (event.type !== 'tool') return [event.type, ('text' in event && event.text) || ''];
  return event.outcome === 'unknown' ? [event.name] : [event.name, JSON.stringify(event.input), event.output ?? ''];
}

/** Whether a later reading of a session has all the conversation of an earlier one, in order. Texts are compared, since some ids are only positions. */
function holdsAllOf(later: Session, earlier: Session): boolean {
  const wanted = flatten(earlier.events)
    .filter(({ type }) => type !== 'notice')
    .map(textsOf);
  let found = 0;
  for (const texts of flatten(later.events).map(textsOf))
    if (wanted[found]?.every((text, at) => texts[at]?.startsWith(text))) found++;
  return found === wanted.length;
}

export type Change = 'added' | 'updated' | 'unchanged' | 'diverged';

async function describe(listing: Listing): Promise<Description> {
  // A file that was given by its path may be listed with nothing but its name.
  const known = listing.updatedAt ? listing : descriptionOf(await listing.load(NO_PROGRESS));
  const { id, title, project, remote = null, updatedAt } = known;
  return { id, title, project, remote, updatedAt, copyOf: listing.copyOf ?? null };
}

/** Whether copying can be skipped on the stamp alone. That is done only for a database, whose excerpt is costly to make. */
const isCurrent = (entryPath: string, copy: Copy, stamp: string): boolean =>
  copy.stamp === stamp && !!mainFileOf(copy)?.excerpt && copy.files.every((file) => isIntact(entryPath, file));

function refuseOversized(size: number): void {
  if (size > MAX_SESSION_BYTES)
    throw new UserError(`Its files are ${formatBytes(size)}, over the limit of ${formatBytes(MAX_SESSION_BYTES)}.`);
}

interface Taken {
  copy: Copy;
  /** How it stands to the last copy's files: each only grew, or none is missing or shorter, or neither. */
  standing: 'extends' | 'noShorter' | 'shorter';
}

async function takeCopy(listing: Listing, head: Copy, entryPath: string, entry: Entry | null): Promise<Taken> {
  const last = entry && latestCopy(entry);
  const known = entry?.copies.flatMap(({ files }) => files) ?? [];
  const parts = (await listing.parts()).map((part) => ({ ...part, path: resolve(part.path) }));
  if (!parts.some(({ path }) => path === head.paths[0])) throw new UserError(`${listing.path} is gone.`);
  refuseOversized(parts.reduce((sum, { path, excerpt }) => sum + (excerpt?.length ?? statOf(path)?.size ?? 0), 0));

  // A session that has moved, or lost one of its records, has no place for the files that it left behind.
  const isInPlace = !last || last.paths.every((path) => head.paths.includes(path));
  const keyOf = (path: string): string => (isInPlace ? path : basename(path));
  const unmatched = new Set(last?.files);
  const byKey = new Map(last?.files.map((file) => [keyOf(file.path), file]));
  const files: ArchivedFile[] = [];
  let isExtension = true;
  let isShorter = false;
  for (const part of parts) {
    const earlier = byKey.get(keyOf(part.path));
    // A side file can go between being listed and being read.
    if (!part.excerpt && part.path !== head.paths[0] && !statOf(part.path)) continue;
    const { file, extendsEarlier } = storePart(part, entryPath, known, earlier);
    files.push(file);
    if (earlier) unmatched.delete(earlier);
    isExtension &&= extendsEarlier;
    isShorter ||= file.size < (earlier?.size ?? 0);
  }
  if (isInPlace) for (const file of unmatched) files.push({ ...file, gone: true });
  else isShorter ||= unmatched.size > 0;
  refuseOversized(sizeOfFiles(files));
  // A title or a project can come from a file that is gone, and the copy still has that file.
  const onlyLost = isInPlace && unmatched.size && files.every((file) => byKey.get(file.path)?.sha256 === file.sha256);
  return {
    copy: { ...head, description: last && onlyLost ? last.description : head.description, files },
    standing: isShorter ? 'shorter' : isExtension ? 'extends' : 'noShorter',
  };
}

/** What stays of the last copy once the next is in: nothing, if the next has all of it. */
async function remainsOf(
  last: Copy,
  { copy, standing }: Taken,
  load: (copy: Copy) => Promise<Session>,
): Promise<Copy[]> {
  if (standing === 'extends') return [];
  // Some assistants write their whole file afresh at every turn, so only reading tells growth from loss.
  const isHeld = await load(last)
    .then(async (earlier) => holdsAllOf(await load(copy), earlier))
    .catch(() => false);
  if (!isHeld) return [last];
  return standing === 'shorter' ? [{ ...last, outgrown: true }] : [];
}

/** Removes the `.gz` files that the entry does not name, which an earlier copy or a killed run left. */
function removeUnnamed(entryPath: string, { copies }: Entry): void {
  const named = new Set(copies.flatMap(({ files }) => files.map((file) => `${file.sha256}.gz`)));
  for (const path of entriesOf(dirname(entryPath)))
    if (/^[0-9a-f]{64}\.gz$/.test(basename(path)) && !named.has(basename(path))) rmSync(path, { force: true });
}

/**
 * Where a session's entry belongs. While another file with its id has the usual entry, it gets one of its own, so that
 * neither file passes for a later state of the other. `rivals` are the paths of the files known to have that id.
 */
function entryPathOf(listing: Listing, id: string, machineFolder: string, rivals: string[]): string {
  const folder = join(machineFolder, safeName(listing.source), `${safeName(id)}-${sha256(id).slice(0, 8)}`);
  const usual = join(folder, ENTRY_NAME);
  const own = join(`${folder}-${sha256(resolve(listing.path)).slice(0, 8)}`, ENTRY_NAME);
  if (statOf(own)) return own;
  if (!statOf(usual)) return usual;
  const last = latestCopy(readEntry(usual));
  const [holder] = last.paths;
  if ([listing.path, ...(listing.paths ?? [])].some((path) => resolve(path) === holder)) return usual;
  // A shared database can be there and no longer have the session.
  const isHeld = mainFileOf(last)?.excerpt ? rivals.includes(holder) : statOf(holder);
  return isHeld ? own : usual;
}

/** Brings one session's entry up to date. Content goes in first and the entry last, so it is whole at every moment. */
export async function archiveSession(
  listing: Listing,
  machineFolder: string,
  host: Host,
  rivals: string[],
): Promise<Change> {
  const { source, assistant } = listing;
  // The stamp is taken before copying, so that whatever is written during the copy counts as a change next time.
  const stamp = listing.stamp();
  const description = await describe(listing);
  const entryPath = entryPathOf(listing, description.id, machineFolder, rivals);
  const entry = statOf(entryPath) && readEntry(entryPath);
  const last = entry && latestCopy(entry);
  if (last && isCurrent(entryPath, last, stamp)) return 'unchanged';

  const main = resolve(listing.path);
  const paths: Copy['paths'] = [main, ...(listing.paths ?? []).filter((path) => resolve(path) !== main)];
  const head = { description, stamp, paths, memo: listing.memo?.(), files: [] };
  const taken = await takeCopy(listing, head, entryPath, entry);
  if (entry && jsonText(taken.copy) === jsonText(last)) {
    removeUnnamed(entryPath, entry);
    return 'unchanged';
  }

  const load = (copy: Copy): Promise<Session> => loadCopy(entryPath, source, copy, { host, progress: NO_PROGRESS });
  const remains = last ? await remainsOf(last, taken, load) : [];
  // A session that has been restored has an earlier copy's content again.
  const hashes = new Set(taken.copy.files.map((file) => file.sha256));
  const older = entry?.copies.slice(0, -1).filter(({ files }) => files.some((file) => !hashes.has(file.sha256)));
  const [oldest = taken.copy, ...later] = [...(older ?? []), ...remains, taken.copy];
  const next: Entry = { version: ARCHIVE_VERSION, source, assistant, host: hostname(), copies: [oldest, ...later] };
  writeAtomically(entryPath, [`${jsonText(next, 2)}\n`]);
  removeUnnamed(entryPath, next);
  if (!entry) return 'added';
  return remains.some(({ outgrown }) => !outgrown) ? 'diverged' : 'updated';
}
