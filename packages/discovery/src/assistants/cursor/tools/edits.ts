import { type Fields, records, string } from '@vibe-replay/model';
import { deletion, patchEdits, type RecordedEdit, wholeFileEdit } from '../../../kit/patch.ts';
import { replacementEdit } from '../../../kit/tool-edits.ts';
import { argument } from '../../../kit/values.ts';
import { pathOf } from './tools.ts';

/** The edits that a call's arguments spell out. An abridged sketch (`code_edit`) is not one. */
export function editsFromArguments(name: string, args: Fields): RecordedEdit[] {
  const path = pathOf(args);
  if (/^delete/i.test(name)) return [deletion(path)];
  const patch = argument(args, 'patch patch_content input streamingContent');
  if (patch && /^\*\*\* (?:Add|Update|Delete) File: /m.test(patch)) return patchEdits(patch);
  const contents = /^write$/i.test(name) ? string(args.contents ?? args.content ?? args.code) : null;
  if (contents !== null) return [wholeFileEdit(path, undefined, contents)];
  return [replacementEdit(path, Array.isArray(args.edits) ? records(args.edits) : [args]) ?? []].flat();
}
