import { type FileSummary, isMaskedFile, isStillChanged, whyNotInPatch } from '@vibe-replay/model';

/** What a reader should know before trusting a file's diff. */
export function cautionsOf(file: FileSummary, project: string | null): string[] {
  return [
    isMaskedFile(file, project) && 'Some of its text or its name is masked.',
    file.knownBy === 'command' && !file.removedAt && 'A shell command spells out what it wrote here.',
    file.knownBy === 'diff' && 'The assistant recorded what a shell command changed here.',
    file.trimmed &&
      (file.status === 'deleted' ? 'Its text was left out.' : 'The author left out its context lines, or more.'),
    file.basis === 'edits' &&
      file.hunks > 0 &&
      (file.trimmed || file.knownBy === 'name'
        ? 'These are its known edits in order, not a net diff.'
        : 'Its earlier content was not recorded, so these are its edits in order, not a net diff.'),
    file.changedOutside && 'Something else, such as a formatter, also changed it between edits. That is included.',
    isStillChanged(file) && whyNotInPatch(file, project) && 'Not in the patch.',
  ].flatMap((caution) => caution || []);
}
