import { type FileSummary, isStillChanged } from '@vibe-replay/model';

/** A word for a file that is not simply modified. */
export function statusOf(file: FileSummary): string {
  if (file.removedAt) return 'removed';
  if (file.status === 'modified' && !isStillChanged(file)) return 'changed back';
  return { created: 'new', deleted: 'deleted', written: 'written', modified: '' }[file.status];
}

/** What a reader should know before trusting a file's diff. */
export function cautionsOf(file: FileSummary): string[] {
  return [
    file.trimmed && 'The author left out its context lines, or more.',
    file.basis === 'edits' && file.trimmed && 'These are edits in order, not a net diff.',
    file.basis === 'edits' &&
      !file.trimmed &&
      'The whole file was not recorded, so these are its edits in order, not a net diff.',
    file.changedOutside && 'Something else, such as a formatter, also changed it between edits. That is included.',
  ].flatMap((caution) => caution || []);
}
