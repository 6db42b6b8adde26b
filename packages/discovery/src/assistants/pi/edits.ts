import { type Fields, type Hunk, records, string } from '@vibe-replay/model';
import { hunkEdit, type RecordedEdit, replacementEdit, unifiedHunks, wholeFileEdit } from '../../kit/patch.ts';
import { text } from '../../kit/values.ts';

/** The diff that the client displays: a sign, a line number and the text, with `...` between hunks. Only added lines have their new number. */
function numberedHunks(diff: string): Hunk[] {
  const hunks: Hunk[] = [];
  let open: Hunk | null = null;
  let growth = 0;
  for (const line of diff.split('\n')) {
    const [label, sign, number] = /^([ +-]) *(\d{1,9}) /.exec(line) ?? [];
    if (!label) {
      open = null;
      continue;
    }
    const signed = sign + line.slice(label.length);
    if (open) open.diff += `\n${signed}`;
    else {
      const oldStart = Math.max(Number(number) - (sign === '+' ? growth : 0), 0);
      open = { oldStart, newStart: Math.max(oldStart + growth, 0), diff: signed };
      hunks.push(open);
    }
    if (sign === '+') growth++;
    if (sign === '-') growth--;
  }
  return hunks;
}

/** The client matches text loosely, so its own account in `details` comes before the arguments. */
export function editOf(path: string, input: Fields, details: Fields, before?: string): RecordedEdit {
  const written = string(input.content);
  if (written !== null) return wholeFileEdit(path, before, written);
  const hunks = details.patch ? unifiedHunks(text(details.patch)) : numberedHunks(text(details.diff));
  const replacements = [input, ...records(input.edits)].map(({ oldText, newText }) => ({
    old_string: oldText,
    new_string: newText,
  }));
  const { edit, content } = (hunks.length ? null : replacementEdit(path, replacements)) ?? hunkEdit(path, hunks);
  return { edit, content: { ...content, before } };
}
