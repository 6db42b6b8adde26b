import { type Signal, signal } from '@preact/signals';
import { languageOfPath } from '@vibe-replay/replay-file';
import { coloursOf } from '../../text/highlight.ts';
import type { Stretch } from '../../text/line.ts';
import type { ReviewData } from '../review-data.ts';
import type { Spot } from './diff-reader.ts';
import type { DiffRow } from './diff-rows.ts';

/** A longer line is cut until the rest is asked for. */
export const LONGEST_LINE = 2000;

const BLOCK_ROWS = 60;
/** Coloured with a block, so that one which starts inside a comment is coloured as one. */
const LEAD_ROWS = 40;
/** More than a screen can show. */
const KEPT_BLOCKS = 48;

/** The blocks that were drawn last, by their first rows. */
const blocks = new Map<DiffRow, Signal<Stretch[][] | null>>();

/** A row's syntax colours. A component that asks renders again when they are ready. */
export function coloursAt(review: ReviewData, { file, row }: Spot): Stretch[] | undefined {
  const rows = review.rowsOf(file) ?? [];
  const hunk = rows[row]?.hunk ?? { start: row, end: row };
  const start = row - ((row - hunk.start) % BLOCK_ROWS);
  const from = Math.max(hunk.start, start - LEAD_ROWS);
  const first = rows[start];
  if (!first) return undefined;
  const known = blocks.get(first);
  const block = known ?? signal(null);
  blocks.delete(first);
  blocks.set(first, block);
  if (!known) {
    const [oldest] = blocks.keys();
    if (oldest && blocks.size > KEPT_BLOCKS) blocks.delete(oldest);
    const code = rows
      .slice(from, Math.min(hunk.end, start + BLOCK_ROWS))
      .map(({ line }) => line?.text.slice(0, LONGEST_LINE))
      .join('\n');
    const language = languageOfPath(review.entry.files[file]?.path ?? '');
    coloursOf(review.replay, code, language, () => blocks.has(first)).then((lines) => {
      block.value = lines;
    });
  }
  return block.value?.[row - from];
}
