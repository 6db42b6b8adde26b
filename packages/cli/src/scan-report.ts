import type { Listing } from '@vibe-replay/discovery';
import type { SessionOptions } from './options.ts';

/** What `scan` prints for these sessions. */
export async function scanText(_listings: Listing[], _options: SessionOptions): Promise<string> {
  return '';
}
