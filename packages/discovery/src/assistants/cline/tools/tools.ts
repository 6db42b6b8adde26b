import {
  compaction,
  type Fields,
  fields,
  isFields,
  list,
  parseJson,
  string,
  type Todo,
  type ToolDetail,
  type ToolKind,
} from '@vibe-replay/model';
import { commonDetail, kindsByName } from '../../../kit/tool-details.ts';
import { type Call, prose, type Step } from '../steps.ts';

/** The tools of Cline, Roo Code, Kilo Code and Cline's SDK. */
const KINDS = kindsByName({
  shell: 'execute_command run_commands',
  read: 'read_file read_files',
  edit: `write_to_file replace_in_file apply_patch apply_diff edit edit_file fast_edit_file search_replace
    search_and_replace insert_content delete_file new_rule editor`,
  search: 'search_files list_files list_code_definition_names codebase_search search_codebase',
  web: 'web_fetch web_search fetch_web_content',
  agent: 'new_task use_subagents spawn_agent team_run_task',
  todo: 'update_todo_list',
  question: 'ask_question',
  mcp: 'use_mcp_tool access_mcp_resource',
  other: `browser_action inspect_site load_mcp_documentation fetch_instructions switch_mode run_slash_command use_skill
    skill generate_image generate_explanation read_command_output report_bug`,
});

/** These tools do nothing but carry the model's words, in the argument named here. */
const SPEECH = new Map([
  ['attempt_completion', 'result'],
  ['submit_and_exit', 'summary'],
  ['ask_followup_question', 'question'],
  ['plan_mode_respond', 'response'],
  ['plan_mode_response', 'response'],
  ['act_mode_respond', 'response'],
]);
const SUMMARIES = ['summarize_task', 'condense'];

export const TOOL_NAMES = [...KINDS.keys(), ...SPEECH.keys(), ...SUMMARIES];

export const isSpeech = (name: string): boolean => SPEECH.has(name);

export const kindOf = (name: string): ToolKind => KINDS.get(name) ?? (/^mcp[-_]|__|0mcp0/.test(name) ? 'mcp' : 'other');

/** Models pass one item or a list of them, and each as text or as an object with the text under `key`. */
function textsOf(value: unknown, key: string): string[] {
  return [value].flat().flatMap((item) => string(isFields(item) ? item[key] : item) || []);
}

const tagged = (text: unknown, pattern: RegExp): string[] =>
  [...(string(text) ?? '').matchAll(pattern)].map(([, value = '']) => value.trim());

export function pathsIn(input: Fields): string[] {
  const { path, file_path, target_file, files, paths, file_paths, args } = input;
  const named = textsOf(path ?? file_path ?? target_file ?? input.absolutePath ?? files ?? paths ?? file_paths, 'path');
  return named.length ? named : tagged(args, /<path>([^<]*)<\/path>/g);
}

function optionsOf(input: Fields): string[] {
  const options = input.options ?? input.follow_up ?? input.suggest;
  const items = list(typeof options === 'string' ? parseJson(options) : options);
  return [...textsOf(items, 'text'), ...tagged(options, /<suggest[^<>]*>([^<]*)/g)];
}

/** What a call stands for in the conversation. */
export function stepsOfCall(call: Call): Step[] {
  const { id, time, name, input } = call;
  if (SUMMARIES.includes(name)) return [compaction(id, time, string(input.context))];
  const argument = SPEECH.get(name);
  if (!argument) return [call];
  const options = optionsOf(input).map((option) => `- ${option}`);
  return prose('reply', id, time, `${string(input[argument]) ?? ''}\n\n${options.join('\n')}`);
}

function commandOf(input: Fields): string {
  return [input.commands ?? (input.args ? input : (input.command ?? input.cmd ?? input.input))]
    .flat()
    .map((item) => string(item) ?? [...textsOf(item, 'command'), ...textsOf(fields(item).args, '')].join(' '))
    .join('\n');
}

function todosOf(checklist: unknown): Todo[] {
  return [...(string(checklist) ?? '').matchAll(/^[ \t]*(?:[-*] )?\[(.)\] (.+)/gm)].map(([, mark, text = '']) => ({
    text,
    status: mark === ' ' ? 'pending' : mark?.toLowerCase() === 'x' ? 'done' : 'active',
  }));
}

/** A call's neutral kind and fields, as far as its arguments give them. */
export function toolDetail(name: string, input: Fields): ToolDetail {
  const kind = kindOf(name);
  switch (kind) {
    case 'agent': {
      // Cline's `new_task` only hands a summary to a fresh task.
      if ('context' in input) return { kind: 'other' };
      const prompts = Object.entries(input).flatMap(([key, value]) => (key.startsWith('prompt') ? value : []));
      const brief = textsOf(input.message ?? input.task ?? prompts, '').join('\n\n');
      return { kind, task: string(input.mode ?? input.agentId) ?? 'Sub-agent', brief, events: [] };
    }
    case 'todo':
      return { kind, todos: todosOf(input.todos), changed: null };
    case 'question': {
      const options = optionsOf(input).map((label) => ({ label, description: '' }));
      return { kind, questions: [{ text: string(input.question) ?? '', options, answer: null }] };
    }
    default:
      return commonDetail(kind, input, {
        command: commandOf(input),
        description: null,
        path: pathsIn(input)[0] ?? '',
        pattern: textsOf(input.regex ?? input.query ?? input.queries ?? input.path, '').join(', '),
        target: textsOf(input.url ?? input.query ?? input.requests, 'url').join(', '),
      });
  }
}
