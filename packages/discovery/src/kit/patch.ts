import {
  type Content,
  type EditContent,
  excerptHunks,
  type Fields,
  type FileEdit,
  fileHunks,
  linesOf,
  replaceText,
  string,
} from '@vibe-replay/model';
import { asText } from './values.ts';

export interface RecordedEdit {
  edit: FileEdit;
  content: EditContent;
}

export function wholeFileEdit(path: string, before: Content, after: string): RecordedEdit {
  const action = before === undefined ? 'write' : before === null ? 'create' : 'modify';
  return { edit: { path, action, hunks: fileHunks(before ?? '', after) }, content: { before, after } };
}

export const deletion = (path: string, before?: string): RecordedEdit => ({
  edit: { path, action: 'delete', hunks: fileHunks(before ?? '', '') },
  content: { before, after: null },
});

/** Enough for 1,000 hunks in a file of 20,000 lines. Past it the file's content counts as unknown. */
const MAX_COMPARISONS = 25_000_000;

/** Applies hunks by their text. Undefined unless each fits in exactly one place, or at the place that it names. */
export function applyHunks(content: string, hunks: FileEdit['hunks']): Content {
  const lines = content.split('\n');
  const result: string[][] = [];
  let [position, comparisons] = [0, 0];
  for (const { diff, oldStart } of hunks) {
    const side = (other: string): string[] =>
      diff.split('\n').flatMap((line) => (line[0] === other ? [] : [line.slice(1)]));
    const old = side('+');
    const fitsAt = (start: number): boolean =>
      start >= position &&
      old.every((line, offset) => ++comparisons <= MAX_COMPARISONS && lines[start + offset] === line);
    const places = oldStart ? [oldStart - 1].filter(fitsAt) : [...lines.keys()].filter(fitsAt);
    const [start] = places;
    if (start === undefined || places.length > 1 || !old.length || comparisons > MAX_COMPARISONS) return undefined;
    result.push(lines.slice(position, start), side('-'));
    position = start + old.length;
  }
  return [...result, lines.slice(position)].flat().join('\n');
}

export const hunkEdit = (path: string, hunks: FileEdit['hunks']): RecordedEdit => ({
  edit: { path, action: 'modify', hunks },
  content: { apply: hunks.length ? (before) => applyHunks(before, hunks) : undefined },
});

function sectionEdits(action: string, path: string, lines: string[]): RecordedEdit[] {
  if (action === 'Delete') return [deletion(path)];
  if (action === 'Add')
    return [wholeFileEdit(path, null, lines.flatMap((line) => (line[0] === '+' ? `${line.slice(1)}\n` : [])).join(''))];
  const hunks: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith('@@')) hunks.push([]);
    else if (!line.startsWith('*** ')) hunks.at(-1)?.push(/^[ +-]/.test(line) ? line : ` ${line}`);
  }
  const movedTo = lines.find((line) => line.startsWith('*** Move to: '))?.slice('*** Move to: '.length);
  const update = hunkEdit(
    movedTo ?? path,
    hunks.filter((hunk) => hunk.length).map((hunk) => ({ oldStart: null, newStart: null, diff: hunk.join('\n') })),
  );
  return movedTo ? [deletion(path), update] : [update];
}

/** The edits of a patch in OpenAI's format, which runs from `*** Begin Patch` and has no line numbers. */
export function patchEdits(patch: string): RecordedEdit[] {
  const sections: { action: string; path: string; lines: string[] }[] = [];
  for (const line of linesOf(patch)) {
    const [, action, path] = /^\*\*\* (Add|Update|Delete) File: (.+)/.exec(line) ?? [];
    if (action && path) sections.push({ action, path: path.trim(), lines: [] });
    else if (line.startsWith('*** End Patch')) break;
    else sections.at(-1)?.lines.push(line);
  }
  return sections.flatMap(({ action, path, lines }) => sectionEdits(action, path, lines));
}

/** The hunks of one file's unified diff. */
export function unifiedHunks(diff: string): FileEdit['hunks'] {
  return diff.split(/^(?=@@ -\d)/m).flatMap((hunk) => {
    const [header = '', ...lines] = linesOf(hunk);
    const [, oldStart, newStart] = /^@@ -(\d{1,9})\S* \+(\d{1,9})/.exec(header) ?? [];
    const body = lines.filter((line) => line[0] !== '\\').map((line) => line || ' ');
    return newStart ? [{ oldStart: Number(oldStart), newStart: Number(newStart), diff: body.join('\n') }] : [];
  });
}

/** The edit that replaces one text with another, for each of these arguments in turn. Null if none gives both texts. */
export function replacementEdit(path: string, replacements: Fields[]): RecordedEdit | null {
  const changes = replacements.flatMap((change) => {
    const old = string(change.old_string ?? change.oldString);
    const text = string(change.new_string ?? change.newString);
    const all = asText(change.replace_all ?? change.replaceAll) === 'true';
    return old === null || text === null ? [] : [{ old, text, all }];
  });
  if (!changes.length) return null;
  const apply = (before: string): Content =>
    changes.reduce<Content>((content, { old, text, all }) => replaceText(content, old, text, all), before);
  const hunks = changes.flatMap(({ old, text }) => excerptHunks(old, text));
  return { edit: { path, action: 'modify', hunks }, content: { apply } };
}
