import type { Source } from '@vibe-replay/discovery';
import { host } from './host.ts';
import { warn } from './terminal/terminal.ts';

/** Warns if the assistant will soon delete what has just been put in its folder. */
export function warnOfCleanup(source: Source | undefined): void {
  const warning = source?.cleanupWarning?.(host);
  if (warning) warn(warning);
}
