import {
  type Fields,
  fields,
  list,
  type Question,
  records,
  string,
  type Todo,
  type ToolDetail,
  type ToolKind,
} from '@vibe-replay/model';
import { pathOfUri } from '../../kit/places.ts';
import { commonDetail, todoStatus, toQuestion } from '../../kit/tool-details.ts';
import { argument } from '../../kit/values.ts';

/** Each tool's name for the model, then the editor's ids for it where they differ by more than spelling. */
const TOOLS: Partial<Record<ToolKind, string[]>> = {
  shell: ['run_in_terminal'],
  read: ['read_file', 'view_image'],
  edit: [
    'create_file',
    'apply_patch',
    'replace_string_in_file replaceString',
    'multi_replace_string_in_file multiReplaceString',
    'insert_edit_into_file insertEdit editFile',
    'edit_notebook_file editNotebook',
  ],
  search: [
    'grep_search findTextInFiles',
    'file_search findFiles',
    'semantic_search searchCodebase',
    'list_dir listDirectory',
    'test_search findTestFiles',
    'search_workspace_symbols',
    'list_code_usages',
  ],
  web: ['fetch_webpage'],
  agent: ['runSubagent', 'search_subagent', 'explore_subagent', 'execution_subagent'],
  todo: ['manage_todo_list'],
  question: ['ask_questions'],
};

export interface Tool {
  name: string;
  kind: ToolKind;
}

const plain = (name: string): string => name.replace(/^(?:copilot|vscode)_|_/g, '').toLowerCase();

const BY_NAME = new Map<string, Tool>(
  Object.entries(TOOLS).flatMap(([kind, tools]) =>
    tools.flatMap((tool) =>
      tool.split(' ').map((alias, _, [name = '']) => [plain(alias), { name, kind: kind as ToolKind }] as const),
    ),
  ),
);

/** The same for a tool's name and for its id. */
export const toolOf = (name: string): Tool =>
  BY_NAME.get(plain(name)) ?? { name: plain(name), kind: name.startsWith('mcp_') ? 'mcp' : 'other' };

/** The editor's messages are plain text or `{value}`. */
export const messageText = (message: unknown): string => string(message) ?? string(fields(message).value) ?? '';

const toTodo = ({ title, status }: Fields): Todo => ({
  text: string(title) ?? '',
  status: todoStatus(status),
});

export function answeredQuestion(asked: Fields, answers: Fields): Question {
  const { selected, freeText } = fields(answers[string(asked.header) ?? '']);
  return {
    ...toQuestion(asked),
    text: argument(asked, 'question header') ?? '',
    answer: [...list(selected), freeText].filter((part) => string(part)).join(', ') || null,
  };
}

/** A call's neutral fields, as far as its arguments and the editor's `toolSpecificData` give them. */
export function toolDetail(kind: ToolKind, args: Fields, shown: Fields): ToolDetail {
  const text = (names: string): string => argument(args, names) ?? '';
  if (kind === 'todo') return { kind, todos: records(shown.todoList ?? args.todoList).map(toTodo), changed: null };
  const all = { ...shown, ...args };
  return commonDetail(kind, args, {
    command: argument(fields(shown.commandLine), 'userEdited forDisplay toolEdited') ?? text('command'),
    description: argument(args, 'explanation goal'),
    path: pathOfUri(args.filePath),
    pattern: text('query symbolName path filePath message'),
    target: string(list(args.urls)[0]) ?? text('query message'),
    task: argument(all, 'description agentName message') ?? '',
    brief: argument(all, 'prompt query') ?? '',
  });
}
