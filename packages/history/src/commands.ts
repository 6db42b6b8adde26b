import { type Listing, sourceNamed } from '@vibe-replay/discovery';
import { commandText } from '@vibe-replay/model';

/** The command that opens a session's replay at a step. */
export const openCommand = (id: string, step: string | null): string =>
  commandText(['vibe-replay', id, ...(step ? ['--step', step] : [])]);

/** The command that continues a session: in its own assistant if that has one, else in Claude Code. */
export function resumeCommand(listing: Listing): string {
  const own = sourceNamed(listing.source)?.resume?.(listing);
  if (!own) return commandText(['vibe-replay', 'export', listing.id, '--install']);
  return (listing.project && !listing.archived ? `${commandText(['cd', listing.project])} && ` : '') + commandText(own);
}
