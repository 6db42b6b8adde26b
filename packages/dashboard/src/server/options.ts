import type { Host, Listing } from '@vibe-replay/discovery';
import type { LibraryOptions } from '@vibe-replay/history';
import type { Session } from '@vibe-replay/model';

export interface DashboardOptions {
  host: Host;
  /** Without one, the default port or the next free one. */
  port?: number;
  /** The folder that holds the built pages and the grammars. */
  assets: string;
  library: LibraryOptions;
  /** A session as the command would export it: priced and masked. The server reads whole sessions in no other way. */
  prepare(listing: Listing): Promise<Session[]>;
}
