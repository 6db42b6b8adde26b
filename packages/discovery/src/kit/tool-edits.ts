import { type Content, excerptHunks, type Fields, replaceText, string } from '@vibe-replay/model';
import type { RecordedEdit } from './patch.ts';
import { asText } from './values.ts';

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
