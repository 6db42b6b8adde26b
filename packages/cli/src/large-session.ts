import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { type Listing, parseAheadWith, statOf } from '@vibe-replay/discovery';
import { ASSETS } from './host.ts';

/** After a flag changes, V8 ignores the compile cache. Below this size that costs more than the flag gains. */
const LARGE_BYTES = 8_000_000;

export function tuneIfLarge(listings: Listing[]): void {
  if (!listings.some(({ path }) => (statOf(path)?.size ?? 0) > LARGE_BYTES)) return;
  // Inlining is most of the optimising compiler's work, which a run of a few seconds does not earn back.
  process.getBuiltinModule('node:v8').setFlagsFromString('--no-turbo-inlining');
  if (availableParallelism() > 1) parseAheadWith(join(ASSETS, 'parse-ahead.cjs'));
}
