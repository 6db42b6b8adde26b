import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DamagedSegment } from './segment.ts';
import type { SegmentList } from './segment-list.ts';

/** Runs `work` on the index, and again on a fresh one for each segment that turns out to be unreadable. */
export async function mendingIndex<Result>(
  indexed: () => Promise<SegmentList>,
  work: (list: SegmentList) => Promise<Result>,
): Promise<Result> {
  for (let tries = 0; ; tries++) {
    const list = await indexed();
    try {
      return await work(list);
    } catch (error) {
      if (!(error instanceof DamagedSegment) || tries > Object.keys(list.segments).length) throw error;
      // Either it is damaged, or another process has just replaced it. Its sessions are indexed again if need be.
      rmSync(join(list.folder, error.segment), { force: true });
    }
  }
}
