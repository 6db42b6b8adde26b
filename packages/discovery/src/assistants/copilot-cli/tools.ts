import { type Fields, records, string, strings, type ToolDetail, type ToolKind } from '@vibe-replay/model';
import {
  hunkEdit,
  patchEdits,
  type RecordedEdit,
  replacementEdit,
  unifiedHunks,
  wholeFileEdit,
} from '../../kit/patch.ts';
import { resolveIn } from '../../kit/places.ts';
import { commonDetail, kindsByName } from '../../kit/tool-details.ts';
import { text } from '../../kit/values.ts';

const KINDS = kindsByName({
  shell: 'bash powershell local_shell',
  read: 'view',
  edit: 'create edit apply_patch str_replace_editor',
  search: 'grep rg glob',
  web: 'web_fetch web_search',
  agent: 'task',
  todo: 'update_todo',
  plan: 'exit_plan_mode',
  question: 'ask_user',
});

function kindOf(name: string, input: Fields, isMcp: boolean): ToolKind {
  // Early clients had one tool for all work on files.
  if (name === 'str_replace_editor' && input.command === 'view') return 'read';
  return KINDS.get(name) ?? (isMcp ? 'mcp' : 'other');
}

/** `diff` is the client's own account of an edit, which has line numbers. */
export function editsOf(input: Fields, diff: string, project: string | null): RecordedEdit[] {
  const patched = patchEdits(text(input.input ?? input.patch));
  for (const { edit } of patched) edit.path = resolveIn(project, edit.path);
  if (patched.length) return patched;
  const path = resolveIn(project, text(input.path));
  if (!path) return [];
  // The client refuses to create a file that exists.
  if (typeof input.file_text === 'string') return [wholeFileEdit(path, null, input.file_text)];
  const asked = replacementEdit(path, [{ old_string: input.old_str, new_string: input.new_str ?? '' }]);
  const recorded = hunkEdit(path, unifiedHunks(diff));
  if (!asked) return [recorded];
  return [recorded.edit.hunks.length ? { edit: recorded.edit, content: asked.content } : asked];
}

export function toolDetail(name: string, input: Fields, isMcp: boolean, project: string | null): ToolDetail {
  const kind = kindOf(name, input, isMcp);
  switch (kind) {
    case 'edit':
      return { kind, edits: editsOf(input, '', project).map(({ edit }) => edit) };

    case 'todo': {
      if (records(input.todos).length) return commonDetail(kind, input);
      const items = [...text(input.todos).matchAll(/^[ \t]*[-*] \[([ xX])\] (.*)/gm)];
      const todos = items.map(([, mark, text = '']) => ({ text, status: mark === ' ' ? 'pending' : 'done' }) as const);
      return { kind, todos, changed: null };
    }
    case 'question': {
      const options = strings(input.choices).map((label) => ({ label, description: '' }));
      return { kind, questions: [{ text: string(input.question) ?? text(input.message), options, answer: null }] };
    }
    default:
      return commonDetail(kind, input, {
        path: resolveIn(project, text(input.path)),
        plan: text(input.plan ?? input.summary),
      });
  }
}
