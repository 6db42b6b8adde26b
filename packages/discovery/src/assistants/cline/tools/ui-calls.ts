import { type Fields, fields, list, records, string } from '@vibe-replay/model';
import type { Call } from '../steps.ts';

type Named = Pick<Call, 'name' | 'input' | 'result' | 'createsFile'>;

/** The UI's names that are not the model's own in camel case. */
const RENAMED = new Map([
  ['listFilesTopLevel', 'list_files'],
  ['listFilesRecursive', 'list_files'],
  ['fileDeleted', 'delete_file'],
]);

const MARKS = new Map([
  ['completed', 'x'],
  ['in_progress', '-'],
]);

function editCall(tool: string, { path, content, diff, batchDiffs }: Fields): Named {
  const text = string(diff) || string(content) || '';
  if (/^\*\*\* (?:Add|Update|Delete) File: /m.test(text)) return { name: 'apply_patch', input: { input: text } };
  if (tool === 'newFileCreated' && !/^@@ -\d/m.test(text) && !/^[-<]{3,} SEARCH/.test(text))
    return { name: 'write_to_file', input: { path, content: text }, createsFile: true };
  if (batchDiffs) {
    const files = records(batchDiffs).map((file) => ({ path: file.path, diff: file.diffs ?? file.content }));
    return { name: 'apply_diff', input: { files } };
  }
  if (!diff && !/^(?:[-<]{3,} SEARCH|@@ -\d)/m.test(text)) return { name: 'write_to_file', input: { path, content } };
  const name = diff || tool !== 'editedExistingFile' ? 'apply_diff' : 'replace_in_file';
  return { name, input: { path, diff: text }, createsFile: tool === 'newFileCreated' };
}

function toolCall(shown: Fields): Named | null {
  const { path, content, regex, query, mode } = shown;
  const tool = string(shown.tool) ?? '';
  if (!tool || tool === 'finishTask') return null;
  if (/^(?:editedExistingFile|newFileCreated|appliedDiff|insertContent|searchAndReplace)$/.test(tool))
    return editCall(tool, shown);
  const name = RENAMED.get(tool) ?? tool.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  switch (name) {
    case 'read_file':
      return { name, input: { path, files: shown.batchFiles && records(shown.batchFiles).map((file) => file.path) } };
    case 'new_task':
      return { name, input: { mode, message: content } };
    case 'summarize_task':
      return { name, input: { context: content } };
    case 'web_fetch':
    case 'web_search':
      return { name, input: { [name === 'web_fetch' ? 'url' : 'query']: path } };
    case 'update_todo_list': {
      const line = (todo: Fields): string => `[${MARKS.get(string(todo.status) ?? '') ?? ' '}] ${string(todo.content)}`;
      return { name, input: { todos: records(shown.todos).map(line).join('\n') } };
    }
  }
  const found = /^(?:list|search)_/.test(name) && string(content);
  return { name, input: { path, regex, query, mode }, result: found ? { text: found, outcome: 'unknown' } : undefined };
}

/** The call behind a record of the UI file, under the name that the model would have used. */
export function callShownBy(kind: string, text: string, shown: Fields): Named | null {
  switch (kind) {
    case 'tool':
      return toolCall(shown);
    case 'command':
      return { name: 'execute_command', input: { command: text.replace(/REQ_APP$/, '') } };
    case 'use_mcp_server': {
      const { serverName: server_name, toolName: tool_name, uri } = shown;
      const name = uri ? 'access_mcp_resource' : 'use_mcp_tool';
      return { name, input: { server_name, tool_name, uri, arguments: shown.arguments } };
    }
    case 'browser_action_launch':
      return { name: 'browser_action', input: { action: 'launch', url: text } };
    case 'browser_action':
    case 'use_subagents':
      return { name: kind, input: shown };
    case 'load_mcp_documentation':
      return { name: kind, input: {} };
    case 'condense':
      return { name: kind, input: { context: text } };
    case 'completion_result':
      return { name: 'attempt_completion', input: { result: text.replace(/HAS_CHANGES$/, '') } };
    case 'plan_mode_respond':
    case 'plan_mode_response':
    case 'act_mode_respond':
      return { name: kind, input: { response: shown.response ?? text, options: shown.options } };
    case 'followup': {
      const options = list(shown.options ?? shown.suggest).map((option) => fields(option).answer ?? option);
      return { name: 'ask_followup_question', input: { question: shown.question ?? text, options } };
    }
    default:
      return null;
  }
}
