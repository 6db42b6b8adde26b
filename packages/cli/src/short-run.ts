import { type Listing, statOf } from '@vibe-replay/discovery';

/** After a flag changes, V8 ignores saved bytecode. Below this size that costs more than the flag gains. */
const LARGE_BYTES = 8_000_000;

/** Inlining is most of the optimising compiler's work, which a run of a few seconds does not earn back. */
export function tuneForShortRun(listings: Listing[]): void {
  if (listings.some(({ path }) => (statOf(path)?.size ?? 0) > LARGE_BYTES))
    process.getBuiltinModule('node:v8').setFlagsFromString('--no-turbo-inlining');
}
