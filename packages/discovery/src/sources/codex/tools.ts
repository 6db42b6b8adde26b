import { type Fields, fields, list, records, string, type ToolDetail } from '@vibe-replay/model';
import { deletion, hunkEdit, patchEdits, type RecordedEdit, unifiedHunks, wholeFileEdit } from '../../patch.ts';
import { todoStatus } from '../claude-code/tools.ts';

const text = (value: unknown): string => string(value) ?? '';

const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The command as it would be typed: the script of `bash -lc …` and the like, else the words joined. */
export function commandOf(input: Fields): string {
  const command = input.cmd ?? input.command;
  const words = list(command).map(text);
  const isShell = /(?:^|[\\/])(?:(?:ba|z|da|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i.test(words[0] ?? '');
  if (isShell && /^(?:-l?c|-Command|\/c)$/i.test(words.at(-2) ?? '')) return text(words.at(-1));
  return string(command) ?? words.map(quoted).join(' ');
}

/** Models also hand patches to the shell tool, where Codex applies them itself. */
const SHELL_PATCH = /^\s*(?:cd (\S+) *&& *)?apply_?patch\s+(?:<<|'\*{3} Begin Patch)/;

const edit = (): ToolDetail => ({ kind: 'edit', edits: [] });

function shell(input: Fields): ToolDetail {
  const command = commandOf(input);
  if (SHELL_PATCH.test(command)) return edit();
  return { kind: 'shell', command, description: string(input.justification), exitCode: null };
}

const read = (input: Fields): ToolDetail => ({
  kind: 'read',
  path: text(input.path ?? input.file_path),
  startLine: null,
});

const search = (input: Fields): ToolDetail => ({
  kind: 'search',
  pattern: text(input.pattern ?? input.dir_path),
  hits: null,
});

function web(input: Fields): ToolDetail {
  const [first = {}] = records(input.search_query ?? input.open);
  return {
    kind: 'web',
    target: text(input.query ?? input.url ?? list(input.queries)[0] ?? first.q ?? first.ref_id),
    links: [],
  };
}

function agent(input: Fields): ToolDetail {
  const brief = text(input.message ?? records(input.items)[0]?.text);
  // Newer models encrypt what they tell each other.
  const isEncrypted = /^gAAAA[\w=-]+$/.test(brief);
  return {
    kind: 'agent',
    task: text(input.task_name ?? input.agent_type),
    brief: isEncrypted ? '' : brief,
    events: [],
  };
}

const todo = (input: Fields): ToolDetail => ({
  kind: 'todo',
  todos: records(input.plan).map(({ step, status }) => ({ text: text(step), status: todoStatus(status) })),
  changed: null,
});

const question = (input: Fields): ToolDetail => ({
  kind: 'question',
  questions: records(input.questions).map((asked) => ({
    text: text(asked.question),
    options: records(asked.options).map((each) => ({ label: text(each.label), description: text(each.description) })),
    answer: null,
  })),
});

const TOOLS = new Map<string, (input: Fields) => ToolDetail>([
  ['exec_command', shell],
  ['shell', shell],
  ['shell_command', shell],
  ['local_shell', shell],
  ['container.exec', shell],
  ['apply_patch', edit],
  ['read_file', read],
  ['view_image', read],
  ['grep_files', search],
  ['list_dir', search],
  ['web_search', web],
  ['web__run', web],
  ['spawn_agent', agent],
  ['multi_agent_v1__spawn_agent', agent],
  ['update_plan', todo],
  ['request_user_input', question],
]);

export const toolDetail = (name: string, input: Fields): ToolDetail =>
  TOOLS.get(name)?.(input) ?? { kind: name.startsWith('mcp__') ? 'mcp' : 'other' };

/** A call's name, with its namespace where the name alone would say too little. */
export function toolName({ name, namespace }: Fields): string {
  const prefix = /^(?:mcp__|web$)/.test(text(namespace)) ? `${text(namespace).replace(/__$/, '')}__` : '';
  return prefix + (text(name) || 'unknown');
}

/** The edits that a call asks for, and the folder that their paths start from. */
export function intendedEdits(input: Fields): { edits: RecordedEdit[]; folders: string[] } {
  const words = list(input.command);
  const patch = text(input.input ?? input.patch ?? input.cmd ?? words.at(-1) ?? input.command);
  const entered = SHELL_PATCH.exec(patch)?.[1]?.replace(/^["']|["']$/g, '');
  return { edits: patchEdits(patch), folders: [text(input.workdir), entered ?? ''].filter(Boolean) };
}

/** The edits that Codex reports having made, by path. They have line numbers, which a patch lacks. */
export function reportedEdits(changes: unknown): RecordedEdit[] {
  return Object.entries(fields(changes))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([path, value]) => {
      const { type, content, unified_diff, move_path } = fields(value);
      if (type === 'add') return [wholeFileEdit(path, null, text(content))];
      if (type === 'delete') return [deletion(path, string(content) ?? undefined)];
      const diff = text(unified_diff).replace(/\n\nMoved to: .*$/, '');
      const update = hunkEdit(text(move_path) || path, unifiedHunks(diff));
      return text(move_path) ? [deletion(path), update] : [update];
    });
}
