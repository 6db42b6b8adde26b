import { utimesSync } from 'node:fs';
import { type Progress, SOURCES, sourceNamed } from '@vibe-replay/discovery';
import { commandText, UserError } from '@vibe-replay/model';
import { type Host, isFile, isTaken, sha256, writeAtomically } from '@vibe-replay/platform';
import { readEntry } from './entry.ts';
import { withContent } from './keep/file-content.ts';
import { type ArchivedListing, copyIn } from './read/find.ts';
import { withMirror } from './read/mirror.ts';

export interface Restored {
  id: string;
  /** The transcript. */
  path: string;
  /** The folder to resume it from. */
  cwd: string;
  written: string[];
  /** Side files that were already there with other content, and were left. */
  differing: string[];
  /** The command line that continues it. */
  command: string;
}

const hashOf = (path: string): string => withContent({ path }, ({ chunks }) => sha256(chunks()));

const differs = (from: string, to: string): boolean => isTaken(to) && (!isFile(to) || hashOf(from) !== hashOf(to));

function putBack(from: string, to: string): void {
  const beforeReplace = (): void => {
    if (isTaken(to)) throw new UserError(`${to} appeared while it was being restored. Try again.`);
  };
  withContent({ path: from }, ({ chunks }) => writeAtomically(to, chunks(), { beforeReplace }));
}

/** Puts an archived session where its assistant looks, for its own folder or for `cwd`. It replaces nothing. */
export async function restoreSession(
  listing: ArchivedListing,
  host: Host,
  progress: Progress,
  cwd?: string,
): Promise<Restored> {
  const { id } = listing;
  const restorer = await sourceNamed(listing.source)?.restorer?.();
  if (!restorer) {
    const able = SOURCES.filter((source) => source.restorer).map(({ assistant }) => `${assistant}’s`);
    throw new UserError(
      `Only ${able.join(' and ')} sessions can be put back, and this is ${listing.assistant}’s.\n` +
        `To continue it in Claude Code, run "${commandText(['vibe-replay', 'export', id, '--install'])}".`,
    );
  }
  restorer.checkId(id);
  const copy = copyIn(readEntry(listing.path), listing.tag);
  return withMirror(listing.path, copy, { host, progress }, (mirrored) => {
    const transcript = mirrored(copy.paths[0]);
    const place = restorer.destinationOf(listing, transcript, host, cwd);
    if (differs(transcript, place.path))
      throw new UserError(
        `${place.path} is already there and differs from the archived copy, so nothing was restored.\n` +
          'Resume it as it is, or move it away and try again.',
      );
    const { path, command } = place;
    const restored: Restored = { id, cwd: place.cwd, path, written: [], differing: [], command };
    const now = new Date(host.now());
    // The transcript goes last, so that the client never sees it without its side files.
    for (const [from, to] of place.files.toReversed()) {
      if (differs(from, to)) {
        restored.differing.push(to);
        continue;
      }
      if (!isTaken(to)) {
        putBack(from, to);
        restored.written.push(to);
      }
      // The client deletes files that have not changed for long, so each is dated now.
      utimesSync(to, now, now);
    }
    return restored;
  });
}
