import type { Listing } from '@vibe-replay/discovery';
import { machineOf, pathKey } from '@vibe-replay/model';

/** Equal for sessions that ran in one folder of one machine. */
export const folderKey = (listing: Listing): string => `${machineOf(listing) ?? ''}\n${pathKey(listing.project ?? '')}`;

/** A folder's key, and those of the folders above it, nearest first. */
export function withParents(key: string): string[] {
  const parts = key.split('/');
  return parts.map((_, index) => parts.slice(0, parts.length - index).join('/'));
}

/** Folders in which people start sessions about anything. */
export const isCatchAll = (folder: string): boolean =>
  /^(?:[a-z]:)?(?:\/(?:root|(?:home|users)(?:\/[^/]+)?)(?:\/(?:desktop|documents|downloads))?|(?:\/private)?\/tmp|\/)?$/i.test(
    pathKey(folder),
  );

/** Codex makes `.codex/worktrees/ID/NAME`, and Cursor `.cursor/worktrees/NAME/ID`. */
const WORKTREE = /^(.*)\/\.(?:codex\/worktrees\/[^/]+\/([^/]+)|cursor\/worktrees\/([^/]+)\/[^/]+)/s;

/** For an assistant's worktree: the home that it is in, and the name of the checkout that it was made from. */
export function worktreeOf(key: string): { home: string; name: string } | null {
  const [, home, ofCodex, ofCursor] = WORKTREE.exec(key) ?? [];
  return home === undefined ? null : { home, name: ofCodex ?? ofCursor ?? '' };
}
