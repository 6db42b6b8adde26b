import type { LibraryOptions } from '@vibe-replay/history';
import type { Host } from '@vibe-replay/platform';

export interface DashboardOptions {
  host: Host;
  /** Without one, the default port or the next free one. */
  port?: number;
  /** The folder that holds the built pages and the grammars. */
  assets: string;
  library: LibraryOptions;
}
