import type { Cache, Found } from '@vibe-replay/discovery';
import { causeOf, readRecords, stampOf } from '@vibe-replay/platform';

const LINES_TO_JUDGE = 20;

/** What is wrong with a log that has as many lost lines as whole ones at its start. False for any other. */
function damageOf(path: string): string | false {
  const lost: string[] = [];
  let whole = 0;
  for (const entry of readRecords(path, { isRecord: () => false })) {
    if (entry.record) whole++;
    else if (entry.lost) lost.push(`line ${entry.line} ${entry.damage.replace(/ and was skipped$/, '')}`);
    if (entry.line >= LINES_TO_JUDGE) break;
  }
  return lost.length > 0 && lost.length >= whole && `it is damaged: ${lost[0]}`;
}

/** A reader finds no conversation in a damaged log either, and passes over it. This makes such a file a failure. */
export function markDamaged({ skipped }: Found, cache: Cache): void {
  for (const skip of skipped) {
    const { path, failed } = skip;
    if (failed || !path.endsWith('.jsonl')) continue;
    try {
      const stamp = stampOf(path);
      const damage = cache.get(path, 'damage', stamp) ?? cache.set(path, 'damage', stamp, damageOf(path));
      if (typeof damage === 'string') Object.assign(skip, { reason: damage, failed: true });
    } catch (error) {
      Object.assign(skip, { reason: causeOf(error), failed: true });
    }
  }
}
