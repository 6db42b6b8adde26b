import { appendFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Fields, parseJson, records } from '@vibe-replay/model';
import { entriesOf, type Host, ownFiles, renamePatiently, sha256, statOf } from '@vibe-replay/platform';
import type { Listing } from '../kit/source.ts';

// Each session file from which something is cached has a note in `origins/`, with one JSON line for each such thing.
// A listing that finds the file changed or deleted moves its note to `outdated/`. The history package then removes
// what the note names, so a listing that finds no change has no more to do.

const folderOf = (host: Host, name: string): string => join(ownFiles(host).cache, name);

const noteOf = (host: Host, path: string): string => join(folderOf(host, 'origins'), sha256(path).slice(0, 16));

export const outdatedNotes = (host: Host): string[] => entriesOf(folderOf(host, 'outdated'));

export const readNote = (note: string): Fields[] =>
  statOf(note) ? records(readFileSync(note, 'utf8').split('\n').filter(Boolean).map(parseJson)) : [];

function outdate(host: Host, note: string): void {
  if (!statOf(note)) return;
  const folder = folderOf(host, 'outdated');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  renamePatiently(note, join(folder, `${basename(note)}-${process.pid}-${process.hrtime.bigint()}`));
}

/** Outdates the notes of files that changed or went. Null means every file: there was no list cache to compare with. */
export function outdateOrigins(host: Host, paths: string[] | null): void {
  const origins = folderOf(host, 'origins');
  if (statOf(origins))
    for (const note of paths?.map((path) => noteOf(host, path)) ?? entriesOf(origins)) outdate(host, note);
  // With no notes at all, nothing says which session a cached file came from, so all of them go.
  else if (!paths) {
    const files = ['facts', 'index', 'conversations'].flatMap((name) => entriesOf(folderOf(host, name)));
    for (const file of files) if (basename(file) !== 'lock') rmSync(file, { force: true });
  }
}

/** Notes that these things are cached from these sessions. `id` names a thing, and `stamp` its state. */
export function noteOrigins(host: Host, things: [Listing, Fields & { id: string; stamp: number | string }][]): void {
  const byNote = new Map<string, Fields[]>();
  for (const [listing, thing] of things) {
    for (const path of new Set([listing.path, ...(listing.paths ?? [])])) {
      const note = noteOf(host, path);
      const noted = byNote.get(note) ?? [];
      noted.push(thing);
      byNote.set(note, noted);
    }
  }
  try {
    if (byNote.size) mkdirSync(folderOf(host, 'origins'), { recursive: true, mode: 0o700 });
    for (const [note, all] of byNote) {
      const noted = new Map(readNote(note).map(({ id, stamp }) => [id, stamp]));
      // A listing does not look at every file of a session, such as a sub-agent's, so it can miss a change.
      if (all.some(({ id, stamp }) => noted.has(id) && noted.get(id) !== stamp)) {
        outdate(host, note);
        noted.clear();
      }
      const lines = all.filter(({ id }) => !noted.has(id)).map((thing) => `\n${JSON.stringify(thing)}`);
      appendFileSync(note, lines.join(''), { mode: 0o600 });
    }
  } catch {
    // Where a note cannot be written, neither can what it names.
  }
}
