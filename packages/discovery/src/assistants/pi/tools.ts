import {
  type Fields,
  fields,
  records,
  type SessionBuilder,
  string,
  strings,
  type ToolCall,
  type ToolDetail,
  type ToolOf,
  whole,
} from '@vibe-replay/model';
import { resolveIn } from '../../kit/places.ts';
import { commonDetail, kindsByName, toQuestion } from '../../kit/tool-details.ts';
import { countHits } from '../../kit/tool-output.ts';
import { argument, contentBlocks, millisecondsBetween, text } from '../../kit/values.ts';
import type { WholeReads } from '../../kit/whole-reads.ts';
import { editOf } from './edits.ts';

export interface CallContext {
  builder: SessionBuilder;
  project: string | null;
  reads: WholeReads;
}

/** pi has only tools for the shell and files. The others are those of common extensions. */
const KINDS = kindsByName({
  shell: 'bash',
  read: 'read',
  edit: 'edit write',
  search: 'grep multi_grep find ls',
  web: 'web_search fetch_content',
  agent: 'subagent',
  todo: 'todo',
  question: 'question',
  mcp: 'mcp',
});

export const textOf = (content: unknown): string =>
  contentBlocks(content)
    .flatMap((block) => (block.type === 'text' ? text(block.text) : []))
    .join('\n');

export const imagesOf = (content: unknown, builder: SessionBuilder): string[] =>
  records(content).flatMap((block) => (block.type === 'image' ? builder.addImage(text(block.data)) : []));

/** The client drops a leading `@`, and takes `~` for the home. */
function pathIn(input: Fields, project: string | null): string {
  const path = text(input.path ?? input.file_path).replace(/^@/, '');
  return path.startsWith('~/') ? path : resolveIn(project, path);
}

function toolDetail(name: string, input: Fields, project: string | null): ToolDetail {
  const kind = KINDS.get(name) ?? 'other';
  if (kind === 'edit') return { kind, edits: [editOf(pathIn(input, project), input, {}).edit] };
  if (kind === 'question') return { kind, questions: [toQuestion(input)] };
  return commonDetail(kind, input, {
    path: pathIn(input, project),
    pattern: strings(input.patterns).join(' | ') || text(input.pattern ?? input.path),
    target: argument(input, 'query url') ?? strings(input.queries ?? input.urls).join(', '),
    task: text(input.agent) || 'Sub-agents',
    brief: text(input.task),
  });
}

export function callOf(id: string, time: string | null, block: Fields, { builder, project }: CallContext): ToolCall {
  const base = builder.startCall(id, time, string(block.name) || 'unknown', block.arguments);
  return Object.assign(base, toolDetail(base.name, base.input, project));
}

/** Only a command that failed has its code recorded. */
function completeShell(call: ToolOf<'shell'>, output: string): void {
  const [ending, code] = /(?:^|\n\n)Command exited with code (-?\d{1,10})$/.exec(output) ?? [];
  if (call.outcome !== 'failed' || !ending) return;
  call.exitCode = Number(code);
  call.output = output.slice(0, -ending.length);
}

/** A read that stops before the file's end says so in a last line. */
function completeRead(call: ToolOf<'read'>, output: string, details: Fields, { reads, builder }: CallContext): void {
  const [ending = ''] = /\n\n\[(?:Showing lines \d|\d+ more lines in file)[^\n]*\]$/.exec(output) ?? [];
  call.output = output.slice(0, output.length - ending.length);
  call.startLine = whole(call.input.offset) || 1;
  if (call.startLine === 1 && !ending && !details.truncation) reads.add(call.path, output);
  const { path, startLine } = call;
  const text = ending ? `${call.output}\n` : output;
  if (!fields(details.truncation).firstLineExceedsLimit)
    builder.contents.reads.set(call, { path, text, startLine, reachesEnd: !ending, inexact: false });
}

export function applyResult(call: ToolCall, result: Fields, time: string | null, context: CallContext): void {
  const { builder, project, reads } = context;
  const details = fields(result.details);
  const output = textOf(result.content);
  call.output = output;
  call.images = imagesOf(result.content, builder);
  call.durationMs = millisecondsBetween(call.time, time);
  call.outcome = result.isError ? 'failed' : 'ok';
  if (result.isError && /^(?:Skipped due to queued user|Tool execution was blocked|Blocked by user)/.test(output))
    call.outcome = 'rejected';
  if (fields(details.truncation).truncated && call.kind !== 'read')
    call.outputNote = 'pi kept only part of this output.';
  reads.forgetAfter(call);
  if (call.kind === 'shell') completeShell(call, output);
  if (call.outcome !== 'ok') return;
  switch (call.kind) {
    case 'read':
      if (!output.startsWith('Read image file')) completeRead(call, output, details, context);
      return;
    case 'edit': {
      const path = pathIn(call.input, project);
      const { edit, content } = editOf(path, call.input, details, reads.take(path));
      builder.contents.record(edit, content);
      call.edits = [edit];
      return;
    }
    case 'search':
      if (call.name !== 'ls') call.hits = whole(details.totalMatched) ?? countHits(output);
      return;
    case 'todo':
      if (Array.isArray(details.todos))
        call.todos = records(details.todos).map((todo) => ({
          text: text(todo.text),
          status: todo.done ? 'done' : 'pending',
        }));
      return;
    case 'question':
      for (const question of call.questions) question.answer = string(details.answer);
      return;
    case 'other':
      if (details.server && details.tool) Object.assign(call, { kind: 'mcp' });
  }
}
