import { excerptHunks, type Fields, type FileEdit, fileHunks, records, type ToolDetail } from '@vibe-replay/model';
import { commonDetail, kindsByName } from '../../../kit/tool-details.ts';
import { text } from '../../../kit/values.ts';

const KINDS = kindsByName({
  shell: 'Bash PowerShell mcp__workspace__bash',
  read: 'Read NotebookRead',
  edit: 'Edit MultiEdit Write NotebookEdit',
  search: 'Grep Glob LS',
  web: 'WebSearch WebFetch web_search web_fetch mcp__workspace__web_fetch',
  agent: 'Task Agent',
  todo: 'TodoWrite TaskCreate TaskUpdate',
  plan: 'ExitPlanMode exit_plan_mode',
  question: 'AskUserQuestion',
});

export const toolDetail = (name: string, input: Fields): ToolDetail =>
  commonDetail(KINDS.get(name) ?? (name.startsWith('mcp__') ? 'mcp' : 'other'), input);

export const editedPath = (input: Fields): string => text(input.file_path ?? input.notebook_path);

/** The edit that a call's arguments ask for. */
export function intendedEdit(input: Fields): FileEdit {
  const path = editedPath(input);
  if (typeof input.content === 'string') return { path, action: 'write', hunks: fileHunks('', input.content) };
  const changes = Array.isArray(input.edits) ? records(input.edits) : [input];
  return {
    path,
    action: 'modify',
    hunks: changes.flatMap((change) =>
      excerptHunks(text(change.old_string), text(change.new_string ?? change.new_source)),
    ),
  };
}
