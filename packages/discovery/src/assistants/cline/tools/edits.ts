import {
  type Content,
  excerptHunks,
  type Fields,
  type Hunk,
  linesOf,
  records,
  string,
  whole,
} from '@vibe-replay/model';
import {
  deletion,
  hunkEdit,
  patchEdits,
  type RecordedEdit,
  replacementEdit,
  unifiedHunks,
  wholeFileEdit,
} from '../../../kit/patch.ts';
import { pathsIn } from './tools.ts';

/** The SEARCH and REPLACE blocks of a diff, in Cline's markers or Roo Code's. A torn block is left out. */
function blocksIn(diff: string): [search: string, replacement: string][] {
  const unescaped = (text: string): string => text.replace(/^\\(?=<{7}|={7}|>{7}|-{7})/gm, '');
  return diff
    .split(/^(?:<!\[CDATA\[)?[-<]{3,} SEARCH>?[ \r]*\n/m)
    .slice(1)
    .flatMap((block) => {
      const body = block.replace(/^(?::(?:start|end)_line:.*\r?\n)+(?:-{7}\r?\n)?|^-{7}\r?\n/, '');
      const divider = /^={7}[ \r]*\n/m.exec(body) ?? /^={3,}[ \r]*\n/m.exec(body);
      if (!divider) return [];
      const [replacement = ''] = body.slice(divider.index + divider[0].length).split(/^[+>]{3,} REPLACE/m);
      return [[unescaped(body.slice(0, divider.index)), unescaped(replacement)]];
    });
}

function diffEdit(path: string, diff: string): RecordedEdit {
  const blocks = blocksIn(diff);
  return hunkEdit(path, blocks.length ? blocks.flatMap((block) => excerptHunks(...block)) : unifiedHunks(diff));
}

/** Roo Code can change several files in one call, given as a list or as tags. */
function diffsIn(input: Fields): RecordedEdit[] {
  const tagged = (string(input.args) ?? '').split('<file>').slice(1);
  if (tagged.length)
    return tagged.map((file) => diffEdit(pathsIn({ args: file })[0] ?? '', file.replaceAll('<content>', '\n')));
  return (Array.isArray(input.files) ? records(input.files) : [input]).map((file) => {
    const parts = records(file.diff).map(({ content }) => string(content) ?? '');
    return diffEdit(pathsIn(file)[0] ?? '', string(file.diff) ?? parts.join('\n'));
  });
}

/** Line 0 stands for the end of the file. */
function insertion(path: string, line: number, text: string): RecordedEdit {
  const hunks = excerptHunks('', text);
  const apply = (before: string): Content => {
    const lines = linesOf(before);
    return `${lines.toSpliced(line ? line - 1 : lines.length, 0, ...linesOf(text)).join('\n')}\n`;
  };
  return { edit: { path, action: 'modify', hunks }, content: { apply } };
}

/** The SDK reports the whole lines that changed, as `-2: old` and `+2: new`, where its arguments have only parts. */
function reportedHunks(output: string): Hunk[] | null {
  const rows = [...output.matchAll(/^([-+])(\d{1,9}): (.*)/gm)];
  const start = Number(rows[0]?.[2]);
  const sides = ['-', '+'].map((sign) => rows.filter((row) => row[1] === sign));
  const isOneRun = sides.every((side) => side.every((row, offset) => Number(row[2]) === start + offset));
  if (!start || !isOneRun || /^\.\.\. diff truncated/m.test(output)) return null;
  const [before = '', after = ''] = sides.map((side) => side.map((row) => `${row[3]}\n`).join(''));
  return excerptHunks(before, after).map((hunk) => ({ ...hunk, oldStart: start, newStart: start }));
}

function replacements(path: string, input: Fields, output: string): RecordedEdit {
  const changes = (Array.isArray(input.operations) ? records(input.operations) : [input]).map((change) => ({
    old_string: string(change.old_string ?? change.old_text ?? change.old_str ?? change.search) ?? '',
    new_string: string(change.new_string ?? change.new_text ?? change.new_str ?? change.replace) ?? '',
    replace_all: 'search' in change || change.replace_all === true || (whole(change.expected_replacements) ?? 1) > 1,
  }));
  const { edit, content } = replacementEdit(path, changes) ?? hunkEdit(path, []);
  return { edit: { ...edit, hunks: reportedHunks(output) ?? edit.hunks }, content };
}

/** The edits that a call's arguments ask for. */
export function editsOf(name: string, input: Fields, output: string, createsFile = false): RecordedEdit[] {
  const [path = ''] = pathsIn(input);
  const isNew =
    createsFile || /^File created|^\{.*"operation":"created"|<operation>created</.test(output.slice(0, 999));
  if (name === 'apply_patch') return patchEdits(string(input.input ?? input.patch) ?? '');
  if (name === 'delete_file') return [deletion(path)];
  if (name === 'apply_diff' || name === 'replace_in_file') {
    const edits = diffsIn(input);
    const added = edits.flatMap(({ edit }) => edit.hunks).map(({ diff }) => `${diff.replace(/^\+/gm, '')}\n`);
    return isNew && edits.length === 1 ? [wholeFileEdit(path, null, added.join(''))] : edits;
  }
  const text = string(input.content ?? input.new_text ?? input.new_string);
  const line = input.insert_line ?? input.line;
  if (text !== null && line != null) return [insertion(path, whole(Number(string(line) ?? whole(line))) ?? 0, text)];
  if (text !== null && (isNew || !(input.old_text || input.old_string)))
    return [wholeFileEdit(path, isNew ? null : undefined, text)];
  return [replacements(path, input, output)];
}
