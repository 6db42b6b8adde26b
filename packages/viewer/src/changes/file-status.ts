import { type FileSummary, isMaskedFile } from '@vibe-replay/model';

/** What a reader should know before trusting a file's diff. */
export function cautionsOf(file: FileSummary, project: string | null): string[] {
  return [
    isMaskedFile(file, project) && 'Some of its text or its name is masked.',
    file.trimmed && 'The author left out its context lines, or more.',
    file.basis === 'edits' && file.trimmed && 'These are edits in order, not a net diff.',
    file.basis === 'edits' &&
      !file.trimmed &&
      'Its earlier content was not recorded, so these are its edits in order, not a net diff.',
    file.changedOutside && 'Something else, such as a formatter, also changed it between edits. That is included.',
  ].flatMap((caution) => caution || []);
}
