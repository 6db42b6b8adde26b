import {
  type Fields,
  fields,
  isFields,
  list,
  parseJson,
  type Question,
  records,
  string,
  type ToolDetail,
  type ToolKind,
} from '@vibe-replay/model';
import { deletion, patchEdits, type RecordedEdit, replacementEdit, wholeFileEdit } from '../../../kit/patch.ts';
import { commonDetail, kindsByName } from '../../../kit/tool-details.ts';
import { argument, asText } from '../../../kit/values.ts';

/** The editor's names, then those of the CLI and of transcripts. */
const KINDS = kindsByName({
  shell: 'run_terminal_cmd run_terminal_command run_terminal_command_v2 Shell',
  read: 'read_file read_file_v2 Read ReadFile',
  edit: `edit_file edit_file_v2 apply_patch search_replace write delete_file reapply edit_notebook
    Write StrReplace MultiStrReplace MultiEdit ApplyPatch Edit Delete EditNotebook`,
  search: `grep ripgrep_raw_search grep_search file_search glob_file_search list_dir list_dir_v2 codebase_search
    semantic_search_full Grep rg Glob LS SemanticSearch`,
  web: 'web_search web_fetch WebSearch WebFetch',
  agent: 'task task_v2 Task Subagent',
  todo: 'todo_write TodoWrite',
  plan: 'create_plan CreatePlan',
  question: 'ask_question AskQuestion',
  mcp: 'call_mcp_tool CallMcpTool',
});

export const kindOf = (name: string): ToolKind => KINDS.get(name) ?? (/^mcp[-_]/.test(name) ? 'mcp' : 'other');

/** Newer models reach most tools, Cursor's own and MCP servers' alike, through one wrapper. */
export function unwrapped(name: string, input: unknown): { name: string; input: unknown } {
  const { namespace, toolName, arguments: given } = fields(input);
  if (name !== 'CallDynamicTool' || typeof toolName !== 'string') return { name, input };
  const server = string(namespace) || 'cursor';
  return {
    name: server === 'cursor' ? toolName : `mcp__${server}__${toolName}`,
    input: typeof given === 'string' ? (parseJson(given) ?? given) : given,
  };
}

export const pathOf = (args: Fields): string =>
  argument(
    args,
    'path file_path target_file targetFile relativeWorkspacePath relative_workspace_path target_notebook',
  ) ?? '';

export const folderOf = (args: Fields): string =>
  argument(args, 'target_directory targetDirectory working_directory cwd') ??
  string(list(args.target_directories)[0]) ??
  '';

const toQuestion = (asked: Fields): Question => ({
  text: argument(asked, 'prompt question') ?? '',
  options: list(asked.options).map((option) => ({
    label: isFields(option) ? (argument(option, 'label id') ?? '') : asText(option),
    description: '',
  })),
  answer: null,
});

/** A call's neutral kind and fields, as far as its arguments give them. */
export function toolDetail(name: string, args: Fields): ToolDetail {
  const kind = kindOf(name);
  const text = (names: string): string => argument(args, names) ?? '';
  if (kind === 'todo') return { kind, todos: [], changed: null };
  if (kind === 'question') return { kind, questions: records(args.questions).map(toQuestion) };
  return commonDetail(kind, args, {
    description: argument(args, 'description commandDescription explanation'),
    path: pathOf(args),
    pattern: text('pattern glob_pattern globPattern query') || folderOf(args) || pathOf(args),
    target: text('url search_term searchTerm query'),
    task: text('description subagent_type subagentType'),
    plan: text('plan overview name'),
  });
}

/** Cursor's own fields that hold an account id or a key. */
const PRIVATE = /^(?:repositoryInfo|blobEncryptionKey|speculativeSummarizationEncryptionKey)$/;

/** A `JSON.parse` reviver that keeps those out of the model, at any depth. */
export const withoutPrivate = (key: string, value: unknown): unknown => (PRIVATE.test(key) ? undefined : value);

/** The same for a text that will not parse. */
export const withoutPrivateText = (json: string): string => json.replace(/"repositoryInfo":\s*\{[^}]*\}?,?/g, '');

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
