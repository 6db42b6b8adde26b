import { type Fields, fields, list, records, shellWord, string, type ToolDetail } from '@vibe-replay/model';
import { deletion, hunkEdit, patchEdits, type RecordedEdit, unifiedHunks, wholeFileEdit } from '../../../kit/patch.ts';
import { commonDetail, kindsByName } from '../../../kit/tool-details.ts';
import { text } from '../../../kit/values.ts';

/** The command as it would be typed: the script of `bash -lc …` and the like, else the words joined. */
export function commandOf(input: Fields): string {
  const command = input.cmd ?? input.command;
  const words = list(command).map(text);
  const isShell = /(?:^|[\\/])(?:(?:ba|z|da|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?$/i.test(words[0] ?? '');
  if (isShell && /^(?:-l?c|-Command|\/c)$/i.test(words.at(-2) ?? '')) return text(words.at(-1));
  return string(command) ?? words.map(shellWord).join(' ');
}

/** Models also hand patches to the shell tool, where Codex applies them itself. */
const SHELL_PATCH = /^\s*(?:cd (\S+) *&& *)?apply_?patch\s+(?:<<|'\*{3} Begin Patch)/;

const KINDS = kindsByName({
  shell: 'exec_command shell shell_command local_shell container.exec',
  edit: 'apply_patch',
  read: 'read_file view_image',
  search: 'grep_files list_dir',
  web: 'web_search web__run',
  agent: 'spawn_agent multi_agent_v1__spawn_agent',
  todo: 'update_plan',
  question: 'request_user_input',
});

export function toolDetail(name: string, input: Fields): ToolDetail {
  const kind = KINDS.get(name) ?? (name.startsWith('mcp__') ? 'mcp' : 'other');
  if (kind === 'shell') {
    const command = commandOf(input);
    return commonDetail(SHELL_PATCH.test(command) ? 'edit' : kind, input, {
      command,
      description: string(input.justification),
    });
  }
  const [first = {}] = records(input.search_query ?? input.open);
  const brief = text(input.message ?? records(input.items)[0]?.text);
  return commonDetail(kind, kind === 'todo' ? { todos: input.plan } : input, {
    target: text(input.query ?? input.url ?? list(input.queries)[0] ?? first.q ?? first.ref_id),
    task: text(input.task_name ?? input.agent_type),
    // Newer models encrypt what they tell each other.
    brief: /^gAAAA[\w=-]+$/.test(brief) ? '' : brief,
  });
}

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
