import { basename, resolve } from 'node:path';
import {
  type Description,
  descriptionOf,
  type Listing,
  NO_PROGRESS,
  READERS,
  type SearchContext,
  SOURCES,
  toDescription,
} from '@vibe-replay/discovery';
import { withoutWorktree } from '@vibe-replay/model';
import { isSqliteFile, readHead } from '@vibe-replay/platform';

/** A session or sub-agent that a file holds, as the cache keeps it. */
export interface Held extends Description, Pick<Listing, 'source' | 'assistant' | 'path' | 'bundled' | 'isExcerpt'> {
  /** The other files that reading it opens. */
  sideFiles: string[];
  /** For a sub-agent: the id of the session or sub-agent that started it. */
  parent?: string;
}

/** Spares the readers a project's code and pictures. A file with none of the usual endings is told by how it opens. */
const mayHoldSessions = (path: string): boolean =>
  /\.(?:jsonl?|html?|txt|zst)$/i.test(path) ||
  /^(?:\xef\xbb\xbf)?\s*(?:[[{]|<!doctype html|SQLite format|\x28\xb5\x2f\xfd)/i.test(
    readHead(path, 64).toString('latin1'),
  );

async function heldOf(listing: Listing): Promise<Held> {
  const { source, assistant, path, bundled, isExcerpt } = listing;
  const known = listing.updatedAt || bundled ? listing : descriptionOf(await listing.load(NO_PROGRESS));
  const description = toDescription({ ...known, id: listing.id }) ?? known;
  // Asking a database for a session's parts would read the session.
  const parts = isSqliteFile(path) ? [{ path: `${path}-wal` }] : await listing.parts();
  return {
    ...description,
    project: description.project && withoutWorktree(description.project),
    ...{ source, assistant, path, bundled, isExcerpt },
    sideFiles: parts.map((part) => resolve(part.path)).filter((side) => side !== path),
  };
}

/** What a file holds, whatever it is called. Null if no reader knows its content. */
export async function examine(path: string, context: SearchContext): Promise<Held[] | null> {
  if (!mayHoldSessions(path)) return null;
  for (const reader of READERS) {
    const source = SOURCES.find((each) => each === reader);
    if (source?.looseFiles) {
      const loose = await source.looseFiles();
      if (!loose.recognises(path)) continue;
      const known = { source: source.name, assistant: source.assistant, path, sideFiles: loose.sideFilesOf(path) };
      const agent = loose.agentIn(path);
      // A sub-agent is described only if it turns out to have no parent.
      const description = agent
        ? { ...agent, title: basename(path), project: null, updatedAt: null }
        : loose.describe(path);
      return description ? [{ ...description, ...known }] : [];
    }
    const listings = await reader.open(path, { ...context, idPrefix: '' });
    if (!listings) continue;
    const held: Held[] = [];
    for (const listing of listings) held.push(await heldOf(listing));
    return held;
  }
  return null;
}
