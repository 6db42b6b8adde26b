import { type Content, type Fields, fields, pathKey, records, string } from '@vibe-replay/model';
import {
  applyHunks,
  hunkEdit,
  patchEdits,
  type RecordedEdit,
  replacementEdit,
  unifiedHunks,
  wholeFileEdit,
} from '../../kit/patch.ts';
import { resolveIn } from '../../kit/places.ts';

/** Older clients keep both sides of a file. Newer ones keep a patch, which for a turn has the whole file as context. */
function contentBefore({ status, before, patch }: Fields): Content {
  if (status === 'added') return null;
  if (typeof before === 'string') return before || (status ? '' : null);
  const text = string(patch) ?? '';
  const [hunk, second] = unifiedHunks(text);
  if (hunk?.oldStart !== 1 || second) return undefined;
  const lines = hunk.diff.split('\n').flatMap((line) => (line[0] === '+' ? [] : `${line.slice(1)}\n`));
  return /\n[ -][^\n]*\n\\/.test(text) ? lines.join('').slice(0, -1) : lines.join('');
}

/** The files that changed during a prompt's turn, each with a way to its content when the turn began. */
export function turnFiles(prompt: Fields, worktree: string | null): Map<string, () => Content> {
  return new Map(
    records(fields(prompt.summary).diffs).map((diff) => [
      pathKey(resolveIn(worktree, string(diff.file) ?? '')),
      () => contentBefore(diff),
    ]),
  );
}

function wholeEdit(path: string, { before, after }: Fields, created: boolean): RecordedEdit | null {
  return typeof before === 'string' && typeof after === 'string'
    ? wholeFileEdit(path, created ? null : before, after)
    : null;
}

function replacement(path: string, input: Fields, metadata: Fields): RecordedEdit {
  const created = input.oldString === '';
  const whole = wholeEdit(path, fields(metadata.filediff), created && !fields(metadata.filediff).before);
  if (whole) return whole;
  const asked = replacementEdit(path, Array.isArray(input.edits) ? records(input.edits) : [input]);
  const hunks = unifiedHunks(string(metadata.diff) ?? '');
  if (created && typeof input.newString === 'string')
    return wholeFileEdit(path, hunks[0]?.oldStart === 0 ? null : undefined, input.newString);
  if (!hunks.length) return asked ?? hunkEdit(path, []);
  // The recorded diff has what a formatter did too, but loses any indentation that all its lines share.
  const apply = (before: string): Content => applyHunks(before, hunks) ?? asked?.content.apply?.(before);
  return { edit: { path, action: 'modify', hunks }, content: { apply } };
}

export function editsOf(name: string, input: Fields, metadata: Fields, folder: string | null): RecordedEdit[] {
  const path = resolveIn(folder, string(input.filePath ?? input.path) ?? '');
  if (name === 'write')
    return [wholeFileEdit(path, metadata.exists === false ? null : undefined, string(input.content) ?? '')];
  if (!name.endsWith('patch')) return [replacement(path, input, metadata)];
  return patchEdits(string(input.patchText) ?? '').map((asked) => {
    asked.edit.path = resolveIn(folder, asked.edit.path);
    const file = records(metadata.files).find((each) => each.type === 'update' && each.filePath === asked.edit.path);
    return wholeEdit(asked.edit.path, file ?? {}, false) ?? asked;
  });
}
