import { type Content, excerptHunks, type Fields, records, replaceText, string } from '@vibe-replay/model';
import { deletion, patchEdits, type RecordedEdit, wholeFileEdit } from '../../patch.ts';
import { argument, pathOf } from './tools.ts';

/** The edits that a call's arguments spell out. An abridged sketch (`code_edit`) is not one. */
export function editsFromArguments(name: string, args: Fields): RecordedEdit[] {
  const path = pathOf(args);
  if (/^delete/i.test(name)) return [deletion(path)];
  const patch = argument(args, 'patch patch_content input streamingContent');
  if (patch && /^\*\*\* (?:Add|Update|Delete) File: /m.test(patch)) return patchEdits(patch);
  const contents = /^write$/i.test(name) ? string(args.contents ?? args.content ?? args.code) : null;
  if (contents !== null) return [wholeFileEdit(path, undefined, contents)];

  const changes = (Array.isArray(args.edits) ? records(args.edits) : [args]).flatMap((change) => {
    const [old, replacement] = [
      string(change.old_string ?? change.oldString),
      string(change.new_string ?? change.newString),
    ];
    return old === null || replacement === null
      ? []
      : [{ old, replacement, all: String(change.replace_all) === 'true' }];
  });
  if (!changes.length) return [];
  const apply = (before: string): Content =>
    changes.reduce<Content>(
      (content, { old, replacement, all }) => replaceText(content, old, replacement, all),
      before,
    );
  return [
    {
      edit: {
        path,
        action: 'modify',
        hunks: changes.flatMap(({ old, replacement }) => excerptHunks(old, replacement)),
      },
      content: { apply },
    },
  ];
}
