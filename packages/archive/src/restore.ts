import { lstatSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Listing, type Progress, projectsFolder, relocatedFiles, transcriptPath } from '@vibe-replay/discovery';
import { commandText, string, UserError } from '@vibe-replay/model';
import { entriesOf, type Host, readRecords, sha256, statOf, writeAtomically } from '@vibe-replay/platform';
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
}

const hashOf = (path: string): string => withContent({ path }, ({ chunks }) => sha256(chunks()));

const isTaken = (path: string): boolean => !!lstatSync(path, { throwIfNoEntry: false });

const differs = (from: string, to: string): boolean =>
  isTaken(to) && (!statOf(to)?.isFile() || hashOf(from) !== hashOf(to));

/** The working directory after which the transcript's folder is named. A session can have been in several. */
function recordedCwd(transcript: string, host: Host): string | null {
  let first: string | null = null;
  for (const { record } of readRecords(transcript, { isRecord: (record) => 'type' in record })) {
    const cwd = string(record?.cwd);
    if (cwd && basename(dirname(transcriptPath(host, cwd, ''))) === basename(dirname(transcript))) return cwd;
    first ??= cwd;
  }
  return first;
}

function placeFor({ id, project }: Listing, transcript: string, host: Host): { cwd: string; path: string } {
  const recorded = recordedCwd(transcript, host);
  // A worktree may have been removed while its repository is still there.
  const here = [recorded, project].find((folder) => folder && statOf(folder)?.isDirectory());
  const cwd = here ?? recorded ?? host.cwd;
  const inFolder = (folder: string): string => join(folder, `${id}.jsonl`);
  const wasInProjects = basename(dirname(dirname(transcript))) === 'projects';
  const path =
    entriesOf(projectsFolder(host)).map(inFolder).find(statOf) ??
    (!here && recorded && wasInProjects
      ? inFolder(join(projectsFolder(host), basename(dirname(transcript))))
      : transcriptPath(host, cwd, id));
  return { cwd, path };
}

function putBack(from: string, to: string): void {
  const beforeReplace = (): void => {
    if (isTaken(to)) throw new UserError(`${to} appeared while it was being restored. Try again.`);
  };
  withContent({ path: from }, ({ chunks }) => writeAtomically(to, chunks(), { beforeReplace }));
}

/** Puts an archived Claude Code session where the client looks, for its own folder or for `cwd`. It replaces nothing. */
export async function restoreSession(
  listing: ArchivedListing,
  host: Host,
  progress: Progress,
  cwd?: string,
): Promise<Restored> {
  const { id } = listing;
  if (listing.source !== 'claude-code')
    throw new UserError(
      `Only Claude Code’s sessions can be put back, and this is ${listing.assistant}’s.\n` +
        `To continue it in Claude Code, run "${commandText(['vibe-replay', 'export', id, '--install'])}".`,
    );
  if (!/^\w[\w.-]*$/.test(id)) throw new UserError(`Claude Code cannot resume a session whose id is "${id}".`);
  const copy = copyIn(readEntry(listing.path), listing.tag);
  return withMirror(listing.path, copy, { host, progress }, (mirrored) => {
    const transcript = mirrored(copy.paths[0]);
    const place = cwd ? { cwd, path: transcriptPath(host, cwd, id) } : placeFor(listing, transcript, host);
    if (differs(transcript, place.path))
      throw new UserError(
        `${place.path} is already there and differs from the archived copy, so nothing was restored.\n` +
          'Resume it as it is, or move it away and try again.',
      );
    const restored: Restored = { id, ...place, written: [], differing: [] };
    const now = new Date(host.now());
    // The transcript goes last, so that the client never sees it without its side files.
    for (const [from, to] of relocatedFiles(transcript, id, place.path).toReversed()) {
      if (differs(from, to)) {
        restored.differing.push(to);
        continue;
      }
      if (!isTaken(to)) {
        putBack(from, to);
        restored.written.push(to);
      }
      // The client deletes by this time.
      utimesSync(to, now, now);
    }
    return restored;
  });
}
