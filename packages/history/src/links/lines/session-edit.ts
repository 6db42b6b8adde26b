import type { Listing } from '@vibe-replay/discovery';
import type { Edit, Writes } from '../../facts/writes.ts';
import type { ChangedFile, Line } from '../commit-log.ts';

export interface SessionEdit extends Edit {
  listing: Listing;
  writes: Writes;
}

export type Side = 'added' | 'removed';

/** Git's times are whole seconds, and a remote machine's clock differs a little. */
export const SLACK_MS = 5000;

export const keysOf = ({ writes, start, middle, end }: SessionEdit, side: Side): Float64Array =>
  side === 'added' ? writes.lines.subarray(start, middle) : writes.lines.subarray(middle, end);

/** One side of a file's diff, with the lines that it only moved. */
export const linesOn = (file: ChangedFile, side: Side): Line[] => (side === 'added' ? file.after : file.before);

const PROSE = /\.(?:md|mdx|markdown|txt)$/i;

/** Code that stands in a document is a plan for it. */
export const isPlanFor = (edit: SessionEdit, file: ChangedFile): boolean =>
  edit.kind === 'plan' || (PROSE.test(edit.path) && !PROSE.test(file.path));
