import {
  type Fields,
  fields,
  type Outcome,
  parseJson,
  records,
  type SessionBuilder,
  string,
  strings,
  type ToolCall,
  type ToolDetail,
  whole,
} from '@vibe-replay/model';
import { hunkEdit, type RecordedEdit, replacementEdit, unifiedHunks, wholeFileEdit } from '../../kit/patch.ts';
import { resolveIn } from '../../kit/places.ts';
import { commonDetail, kindsByName } from '../../kit/tool-details.ts';
import { countHits } from '../../kit/tool-output.ts';
import { argument, millisecondsBetween } from '../../kit/values.ts';
import { imagesOf, partsOf, textOf } from './parts.ts';

export interface CallContext {
  builder: SessionBuilder;
  project: string | null;
}

const KINDS = kindsByName({
  shell: 'run_shell_command',
  read: 'read_file read_many_files',
  edit: 'replace write_file',
  search: 'glob grep_search search_file_content list_directory',
  web: 'google_web_search web_fetch',
  agent: 'invoke_agent delegate_to_agent codebase_investigator generalist cli_help browser_agent',
  todo: 'write_todos',
  plan: 'exit_plan_mode',
  question: 'ask_user',
});

function toolDetail(name: string, args: Fields, record: Fields, project: string | null): ToolDetail {
  const text = (names: string): string => argument(args, names) ?? '';
  const isMcp = /^mcp_|__/.test(name) || string(record.displayName)?.endsWith('MCP Server)');
  const kind = KINDS.get(name) ?? (record.agentId ? 'agent' : isMcp ? 'mcp' : 'other');
  return commonDetail(kind, args, {
    path: resolveIn(project, text('file_path absolute_path path')) || strings(args.include ?? args.paths).join(', '),
    target: text('query url prompt'),
    plan: text('plan plan_path plan_filename'),
    task: text('agent_name') || name,
    brief: text('prompt objective request question query task'),
  });
}

/** A patched result holds the answers to all of a message's calls. */
function answerIn({ id, result }: Fields): Fields {
  const answers = records(partsOf(result).map((part) => part.functionResponse));
  return answers.find((answer) => answer.id === id) ?? answers[0] ?? {};
}

const unwrapped = (text: string): string =>
  /^<untrusted_context[^>\n]*>\n([\s\S]*)\n<\/untrusted_context>\s*$/.exec(text)?.[1] ?? text;

/** A terminal's screen is a list of lines, each a list of styled pieces. */
const displayedText = (display: unknown): string | null =>
  Array.isArray(display) ? display.map(textOf).join('\n').trimEnd() : string(display);

function outcomeOf(status: unknown, error: string | null, answered: boolean): Outcome {
  if (status === 'cancelled' || /^(?:\[Operation Cancelled\]|Tool execution.* denied by policy)/.test(error ?? ''))
    return 'rejected';
  if (status === 'error' || error !== null) return 'failed';
  return status === 'success' || answered ? 'ok' : 'unknown';
}

const SHELL_FACT = /^(Error|Exit Code|Signal|Background PIDs|Process Group PGID): /;

/** The facts follow the output, which may hold lines that look like them. */
function shellResult(report: string): { output: string; exitCode: number | null; failed: boolean } {
  const lines = report.split('\n');
  const facts = new Map<string, string>();
  for (;;) {
    const [label, name] = SHELL_FACT.exec(lines.at(-1) ?? '') ?? [];
    // Newer clients leave out facts that are empty, so a lone `Error:` is taken for the command's own.
    if (!label || !name || facts.has(name) || (name === 'Error' && lines.at(-1) !== 'Error: (none)')) break;
    facts.set(name, lines.pop()?.slice(label.length) ?? '');
  }
  const code = /^-?\d{1,10}$/.exec(facts.get('Exit Code') ?? '');
  const rest = lines.join('\n');
  const start = /^Output: (?:\(empty\)$)?/m.exec(rest);
  const stopped = !/^(?:0|\(none\))$/.test(facts.get('Signal') ?? '0') || /^Command was (?:\w+ )?cancelled/.test(rest);
  // Newer clients name the exit code only if it is not 0.
  const succeeded =
    !stopped && facts.has('Process Group PGID') && !facts.has('Exit Code') && rest.startsWith('Output: ');
  const exitCode = code ? Number(code[0]) : succeeded ? 0 : null;
  return { output: start ? rest.slice(start.index + start[0].length) : rest, exitCode, failed: !!exitCode || stopped };
}

/** What is shown to the user has the file as it was written, which they may have changed before agreeing. */
function editOf(call: ToolCall, display: Fields, path: string): RecordedEdit {
  const { originalContent, newContent, isNewFile, fileDiff } = display;
  const created =
    isNewFile === true || originalContent === null || /^(?:Successfully c|C)reated/.test(call.output ?? '');
  const before = created ? null : (string(originalContent) ?? undefined);
  const after = string(newContent) ?? string(call.input.content) ?? (created ? string(call.input.new_string) : null);
  if (after !== null && (before !== undefined || call.name === 'write_file')) return wholeFileEdit(path, before, after);
  const hunks = unifiedHunks(string(fileDiff) ?? '');
  const { old_string, new_string, allow_multiple, expected_replacements } = call.input;
  const replace_all = allow_multiple === true || (whole(expected_replacements) ?? 1) > 1;
  const asked = hunks.length ? null : replacementEdit(path, [{ old_string, new_string, replace_all }]);
  return asked ?? hunkEdit(path, hunks);
}

function complete(call: ToolCall, display: unknown, { builder, project }: CallContext): void {
  const output = call.outcome === 'ok' ? call.output : null;
  switch (call.kind) {
    case 'shell': {
      const folder = argument(call.input, 'dir_path directory');
      const workdir = folder ? resolveIn(project, folder) : project;
      if (workdir) call.input.workdir = workdir;
      if (call.output === null || call.outcome === 'rejected') return;
      const result = shellResult(call.output);
      call.output = displayedText(display) || result.output;
      call.exitCode = result.exitCode;
      if (result.failed) call.outcome = 'failed';
      return;
    }
    case 'read': {
      if (output === null || call.name !== 'read_file') return;
      const part = /^\s*IMPORTANT: .*\nStatus: Showing lines (\d{1,9}).*\n.*\n+--- FILE CONTENT.*\n/.exec(output);
      call.output = output.slice(part?.[0].length);
      call.startLine = Number(part?.[1] ?? 1);
      return;
    }
    case 'edit': {
      const path = resolveIn(project, string(fields(display).filePath) || (string(call.input.file_path) ?? ''));
      const { edit, content } = editOf(call, fields(display), path);
      builder.contents.record(edit, content);
      if (/[\\/]\.gemini[\\/]tmp[\\/]/.test(path)) builder.contents.ignore(path);
      call.edits = [edit];
      return;
    }
    case 'search':
      if (output !== null && call.name !== 'list_directory')
        call.hits = Number(/^Found (\d{1,9}) /.exec(output)?.[1] ?? countHits(output));
      return;
    case 'web':
      call.links = [...(output ?? '').matchAll(/^\[\d+\] (.{1,500}) \((https?:\S+)\)$/gm)].map(
        ([, title = '', url = '']) => ({ title, url }),
      );
      return;
    case 'question':
      call.questions.forEach((question, index) => {
        question.answer = string(fields(fields(parseJson(output)).answers)[index]);
      });
  }
}

/** `time` is that of the message that made the call. The record's own is when it ended. */
export function callOf(id: string, time: string | null, record: Fields, context: CallContext): ToolCall {
  const base = context.builder.startCall(id, time, string(record.name) || 'unknown', record.args);
  const call: ToolCall = Object.assign(base, toolDetail(base.name, base.input, record, context.project));
  const answer = answerIn(record);
  const response = fields(answer.response);
  const error = string(response.error) ?? string(fields(response.error).message);
  const text = error ?? string(response.output) ?? (textOf(record.result) || displayedText(record.resultDisplay));
  call.output = text && unwrapped(text);
  if (call.output?.startsWith('Output too large.')) call.outputNote = 'Gemini CLI kept only part of this output.';
  call.outcome = outcomeOf(record.status, error, 'response' in answer);
  call.images = [record.result, answer.parts].flatMap((parts) => imagesOf(parts, context.builder));
  if (call.outcome !== 'unknown') call.durationMs = millisecondsBetween(time, string(record.timestamp)) || null;
  complete(call, record.resultDisplay, context);
  return call;
}
