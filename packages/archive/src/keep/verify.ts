import { type Listing, type Part, type Progress, sessionKey } from '@vibe-replay/discovery';
import { grouped, messageOf } from '@vibe-replay/model';
import { sha256, statOf } from '@vibe-replay/platform';
import { type ArchivedFile, copyTag, gzipPath, readEntry } from '../entry.ts';
import type { ArchivedListing } from '../read/find.ts';
import { isSound } from '../read/mirror.ts';
import { withContent } from './file-content.ts';
import { compress } from './store.ts';

/** An archived file that was missing, or did not have its hash. */
export interface Damage {
  /** The name of the copy that it belongs to. */
  copy: string;
  title: string;
  /** Where the assistant had it. */
  path: string;
  /** Where the archive has it. */
  stored: string;
  /** Why it could not be mended. Null if it was. */
  error: string | null;
}

export interface Verified {
  /** How many were checked. */
  files: number;
  mended: Damage[];
  damaged: Damage[];
}

/** Stores a file again, if `part` has its content: as a whole, or at its start if it has grown since. */
function mendFrom(part: Part, { size, sha256: hash }: ArchivedFile, target: string): boolean {
  if (!part.excerpt && !statOf(part.path)?.isFile()) return false;
  return withContent(part, (content) => {
    if (content.size < size || sha256(content.chunks(size)) !== hash) return false;
    compress(part.path, { ...content, size, chunks: () => content.chunks(size) }, hash, target);
    return true;
  });
}

/** Gives the reason if it cannot be done. The damaged file then stays, since some of it may still be read. */
async function mend(entry: ArchivedListing, file: ArchivedFile, sources: Listing[]): Promise<string | null> {
  if (entry.host) return `Only ${entry.host} writes there: run "vibe-replay archive --verify" on that machine.`;
  const target = gzipPath(entry.path, file.sha256);
  try {
    if (!file.excerpt && mendFrom({ path: file.path }, file, target)) return null;
    for (const source of sources) if ((await source.parts()).some((part) => mendFrom(part, file, target))) return null;
    return 'The original is gone or has changed, so only a backup of the archive can bring it back.';
  } catch (error) {
    return messageOf(error);
  }
}

/** Checks every file of these entries against its hash, and mends what the `live` sessions still have. */
export async function verifyEntries(
  entries: ArchivedListing[],
  live: Listing[],
  progress: Progress,
): Promise<Verified> {
  const verified: Verified = { files: 0, mended: [], damaged: [] };
  const sources = grouped(live, sessionKey);
  progress.start('Checking the archive', entries.length);
  for (const entry of entries) {
    const seen = new Set<string>();
    for (const copy of readEntry(entry.path).copies.toReversed()) {
      for (const file of copy.files) {
        if (seen.has(file.sha256)) continue;
        seen.add(file.sha256);
        if (await isSound(entry.path, file)) continue;
        const error = await mend(entry, file, sources.get(sessionKey(entry)) ?? []);
        const stored = gzipPath(entry.path, file.sha256);
        const damage = { copy: `${entry.id}@${copyTag(copy)}`, title: entry.title, path: file.path, stored, error };
        (error ? verified.damaged : verified.mended).push(damage);
      }
    }
    verified.files += seen.size;
    progress.advance(1);
  }
  return verified;
}
