import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { findSessions } from '@vibe-replay/catalogue';
import { type Listing, noteOrigins, outdatedNotes, readConfig, readNote, sessionKey } from '@vibe-replay/discovery';
import { type Fields, fields, UserError } from '@vibe-replay/model';
import { type Host, isLocked, ownFiles, stampOf, statOf, withLock } from '@vibe-replay/platform';
import { compact } from './search/store/compact.ts';
import { SegmentList } from './search/store/segment-list.ts';
import { Shelf, stampOfListing } from './shelf.ts';

export const transcriptsFolder = (host: Host): string => join(ownFiles(host).cache, 'conversations');

/** The checksum of the first bytes of a log, a file to which its assistant only adds lines. */
const checksumOf = ({ path }: Listing, size: number): number | null =>
  path.endsWith('.jsonl') && statOf(path) ? crc32(readFileSync(path).subarray(0, size)) : null;

/** Ties a file in `transcriptsFolder` to its session, so that it goes when the session or some of its text does. */
export function noteTranscript(host: Host, listing: Listing, path: string): void {
  const size = statOf(listing.path)?.size ?? 0;
  const source = { key: sessionKey(listing), from: listing.stamp(), size, checksum: checksumOf(listing, size) };
  noteOrigins(host, [[listing, { id: basename(path), stamp: stampOf(path), ...source }]]);
}

/** A transcript outlasts new steps, since the assistant that asked for it may be adding to that very session. */
function isIntact({ from, size, checksum }: Fields, listing: Listing): boolean {
  if (from === listing.stamp()) return true;
  const hasGrown = (statOf(listing.path)?.size ?? 0) > Number(size);
  return hasGrown && checksum !== null && checksum === checksumOf(listing, Number(size));
}

function forgetTranscripts(host: Host, noted: Fields[], current: Map<unknown, Listing>): void {
  for (const thing of noted) {
    const path = join(transcriptsFolder(host), basename(String(thing.id)));
    // One that was written again since has a note of its own.
    if (stampOf(path) !== thing.stamp) continue;
    const listing = current.get(thing.key);
    if (listing && isIntact(thing, listing)) noteTranscript(host, listing, path);
    else rmSync(path, { force: true });
  }
}

async function forgetFacts(host: Host, keys: Set<string>, current: Map<unknown, Listing>): Promise<void> {
  const { redact } = await readConfig(host).catch(() => ({ redact: null }));
  const shelf = new Shelf(join(ownFiles(host).cache, 'facts'));
  const list = new SegmentList(join(ownFiles(host).cache, 'index'));
  const kept: Parameters<typeof noteOrigins>[1] = [];
  for (const key of keys) {
    const listing = current.get(key);
    const stamp = listing && redact ? stampOfListing(listing, redact) : Number.NaN;
    if (list.sessions[key]?.stamp !== stamp) delete list.sessions[key];
    const isShelved = shelf.keepOnly(key, stamp);
    if (listing && (isShelved || list.sessions[key])) kept.push([listing, { id: key, stamp }]);
  }
  noteOrigins(host, kept);
  await compact(list);
  list.saveAndSweep();
}

/**
 * Removes from the disk what is cached of sessions that were deleted or changed. `listings` are all sessions, for a
 * caller that has them. What cannot be done now, as another run is indexing or the disk is full, is left for the next.
 */
export async function forgetOutdated(host: Host, listings?: Listing[]): Promise<void> {
  const lock = join(ownFiles(host).cache, 'index', 'lock');
  const notes = outdatedNotes(host);
  if (!notes.length || isLocked(lock)) return;
  try {
    const all = listings ?? (await findSessions(host)).listings;
    const current = new Map(all.map((listing) => [sessionKey(listing), listing]));
    await withLock(lock, async () => {
      const noted = notes.flatMap(readNote);
      const transcripts = noted.filter((thing) => 'key' in thing);
      const keys = noted.filter((thing) => !('key' in thing)).map(({ id }) => String(id));
      forgetTranscripts(host, transcripts, current);
      await forgetFacts(host, new Set(keys), current);
      for (const note of notes) rmSync(note, { force: true });
    });
  } catch (error) {
    if (!(error instanceof UserError || fields(error).syscall)) throw error;
  }
}
