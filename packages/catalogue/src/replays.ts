import { basename } from 'node:path';
import {
  type Found,
  isEncrypted,
  jsonExport,
  type Listing,
  replayFile,
  type SearchContext,
  toDescription,
} from '@vibe-replay/discovery';
import { records, string, UserError, withoutWorktree } from '@vibe-replay/model';
import { causeOf, entriesOf, type OnUnreadable, stampOf, statOf } from '@vibe-replay/platform';

const MAX_DEPTH = 4;

function candidatesIn(folder: string, onUnreadable: OnUnreadable, depth = MAX_DEPTH): string[] {
  return entriesOf(folder, onUnreadable).flatMap((path) => {
    const stat = /^(?:\.|node_modules$)/.test(basename(path)) ? null : statOf(path);
    if (stat?.isDirectory()) return depth ? candidatesIn(path, onUnreadable, depth - 1) : [];
    return stat?.isFile() && /\.(?:html?|json)$/i.test(path) ? [path] : [];
  });
}

const open = async (path: string, context: SearchContext): Promise<Listing[]> =>
  (await replayFile.open(path, context)) ?? (await jsonExport.open(path, context)) ?? [];

/** The replays and JSON exports in a folder. Each is opened again only when it changes, or is asked for. */
export async function findReplays(folder: string, context: SearchContext): Promise<Found> {
  const { cache, progress, idPrefix } = context;
  const found: Found = { listings: [], places: [], skipped: [] };
  const onUnreadable: OnUnreadable = (path, reason) => {
    found.skipped.push({ path, reason, failed: true });
  };
  const paths = candidatesIn(folder, onUnreadable);
  progress.start('Finding replays', paths.length);
  for (const path of paths) {
    progress.advance(1);
    const stamp = stampOf(path);
    try {
      const known = cache.get(path, 'replays', stamp);
      if (!known && isEncrypted(path)) {
        found.skipped.push({ path, reason: 'encrypted, so it opens only by its path', failed: false });
        continue;
      }
      for (const entry of records(known ?? cache.set(path, 'replays', stamp, await open(path, context)))) {
        const description = toDescription(entry);
        if (!description?.id.toLowerCase().startsWith(idPrefix)) continue;
        found.listings.push({
          ...description,
          project: description.project && withoutWorktree(description.project),
          source: string(entry.source) ?? '',
          assistant: string(entry.assistant) ?? '',
          path,
          bundled: true,
          isExcerpt: entry.isExcerpt === true,
          stamp: () => stamp,
          parts: async () => [{ path }],
          async load(loading) {
            const listing = (await open(path, context)).find(({ id }) => id === description.id);
            if (!listing) throw new UserError(`${path} no longer holds that session.`);
            return listing.load(loading);
          },
        });
      }
    } catch (error) {
      onUnreadable(path, causeOf(error).split('\n')[0]?.replace(`${path} `, 'it ').replace(/\.$/, '') ?? '');
    }
  }
  found.places.push({ path: folder, exists: true, sessions: found.listings.length });
  return found;
}
