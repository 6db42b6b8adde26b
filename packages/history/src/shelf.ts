import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import type { Listing } from '@vibe-replay/discovery';
import { writeAtomically } from '@vibe-replay/platform';
import type { OwnRules } from '@vibe-replay/privacy';
import type { Digest } from './facts/digest.ts';
import type { Ledger } from './facts/ledger.ts';
import type { Reasons, Writes } from './facts/writes.ts';
import { hashOf } from './hash.ts';
import type { Stumbles } from './lessons/stumbles.ts';
import type { Clues } from './projects/clues.ts';

/** Raise this when a reader, or anything that is derived for the history, gives another result. */
export const HISTORY_VERSION = 8;

export interface Facts {
  ledger: Ledger;
  clues: Clues;
  digest: Digest;
  writes: Writes;
  reasons: Reasons;
  stumbles: Stumbles;
}

/** Cached quotations are masked by the user's rules, so a change of rules makes them stale too. */
export const stampOfListing = (listing: Listing, rules: OwnRules): number =>
  hashOf(`${HISTORY_VERSION} ${listing.stamp()} ${JSON.stringify(rules)}`);

const KINDS = Object.keys({ ledger: 0, clues: 0, digest: 0, writes: 0, reasons: 0, stumbles: 0 } satisfies Record<
  keyof Facts,
  0
>);

const nameOf = (key: string): string => hashOf(key).toString(36);

/** A cache of what was derived from each session. Each fact is a file of its own, so no two processes need agree. */
export class Shelf {
  constructor(private readonly folder: string) {}

  /** Undefined if it is missing, stale or damaged. */
  get<Kind extends keyof Facts>(kind: Kind, key: string, stamp: number): Facts[Kind] | undefined {
    try {
      const bytes = readFileSync(join(this.folder, `${nameOf(key)}.${kind}`));
      const body = bytes.subarray(16);
      return bytes.readDoubleLE(0) === stamp && bytes.readDoubleLE(8) === crc32(body) ? deserialize(body) : undefined;
    } catch {
      return undefined;
    }
  }

  put(key: string, stamp: number, facts: Partial<Facts>): void {
    for (const [kind, fact] of Object.entries(facts)) {
      const body = serialize(fact);
      const head = Buffer.alloc(16);
      head.writeDoubleLE(stamp, 0);
      head.writeDoubleLE(crc32(body), 8);
      try {
        writeAtomically(join(this.folder, `${nameOf(key)}.${kind}`), [head, body], { isCache: true });
      } catch {
        // A read-only home or a full disk only makes the next run slower.
      }
    }
  }

  /** Deletes a session's facts of any other stamp. Returns whether some remain. */
  keepOnly(key: string, stamp: number): boolean {
    const stale = KINDS.filter((kind) => !this.get(kind as keyof Facts, key, stamp));
    for (const kind of stale) rmSync(join(this.folder, `${nameOf(key)}.${kind}`), { force: true });
    return stale.length < KINDS.length;
  }
}
