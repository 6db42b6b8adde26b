import { type Listing, sourceNamed } from '@vibe-replay/discovery';
import { commandText, commandTextIn } from '@vibe-replay/model';

const named = ({ root }: Listing, id: string): string[] => [id, ...(root ? ['--root', root] : [])];

/** The command that opens a session's replay at a step. `id` can be a shorter one. */
export const openCommand = (listing: Listing, step: string | null, id = listing.id): string =>
  commandText(['vibe-replay', ...named(listing, id), ...(step ? ['--step', step] : [])]);

/** The command that continues a session: in its own assistant if that has one, else in Claude Code. */
export function resumeCommand(listing: Listing): string {
  // The assistant knows nothing of a name with a tag.
  const isOwn = !listing.original && (!listing.host || (listing.archived && !listing.root));
  const own = isOwn && sourceNamed(listing.source)?.resume?.(listing);
  if (!own) return commandText(['vibe-replay', 'export', ...named(listing, listing.id), '--install']);
  return listing.project && !listing.archived ? commandTextIn(listing.project, own) : commandText(own);
}
