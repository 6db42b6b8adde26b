import {
  type Content,
  type Fields,
  fields,
  isoTime,
  list,
  type Outcome,
  pathKey,
  records,
  type SessionBuilder,
  string,
  strings,
  type ToolCall,
  type ToolDetail,
  whole,
} from '@vibe-replay/model';
import { resolveIn } from '../../kit/places.ts';
import { commonDetail, kindsByName } from '../../kit/tool-details.ts';
import { countHits } from '../../kit/tool-output.ts';
import { integer } from '../../kit/values.ts';
import { editsOf } from './edits.ts';

export interface CallContext {
  builder: SessionBuilder;
  folder: string | null;
  /** The files that changed in this turn, by `pathKey`. */
  files: Map<string, () => Content>;
}

const KINDS = kindsByName({
  shell: 'bash shell',
  read: 'read',
  edit: 'edit multiedit write patch apply_patch',
  search: 'grep glob list',
  web: 'webfetch websearch codesearch',
  agent: 'task subagent',
  todo: 'todowrite',
  plan: 'plan_exit',
  question: 'question',
});

function toolDetail(name: string, input: Fields, folder: string | null): ToolDetail {
  // A server's tools are named `<server>_<tool>`.
  const kind = KINDS.get(name) ?? (/^(?!plan_|lsp_).+_/.test(name) ? 'mcp' : 'other');
  return commonDetail(kind, input, { path: resolveIn(folder, string(input.filePath ?? input.path) ?? '') });
}

const REFUSAL = /^(?:Error: )?(?:The user (?:rejected|dismissed|has specified a rule)|Tool execution aborted)/;

function outcomeOf({ status, error, isRefused }: Fields): Outcome {
  if (status === 'error') return isRefused || REFUSAL.test(string(error) ?? '') ? 'rejected' : 'failed';
  return status === 'completed' ? 'ok' : 'unknown';
}

/** Attachments are data URLs. */
export const imagesIn = (files: Fields[], builder: SessionBuilder): string[] =>
  files.flatMap(({ url }) => {
    const data = /^data:image\/[^,]*;base64,(.*)/s.exec(string(url) ?? '')?.[1];
    return data ? builder.addImage(data) : [];
  });

/** A file's lines come numbered as `1: ` or, from older clients, as `00001| `. */
function fileText(output: string): { output: string; startLine: number } | null {
  const opening = /(?:<(?:content|file)>\n?|^Read file .*\n)(?=(\d{1,9})[:|])/.exec(output);
  if (!opening) return null;
  const lines = output.slice(opening.index + opening[0].length).split('\n');
  const end = lines.findIndex((line) => !/^\d+[:|]/.test(line));
  const text = lines.slice(0, end < 0 ? undefined : end).map((line) => line.replace(/^\d+[:|] ?/, ''));
  return { output: text.join('\n'), startLine: Number(opening[1]) };
}

function complete(call: ToolCall, metadata: Fields, { builder, folder, files }: CallContext): void {
  const output = call.outcome === 'ok' ? call.output : null;
  switch (call.kind) {
    case 'shell':
      call.output ??= string(metadata.output);
      call.exitCode = integer(metadata.exit);
      // A command that was stopped has a null code.
      if (call.outcome === 'ok' && (call.exitCode || metadata.exit === null)) call.outcome = 'failed';
      return;
    case 'read':
      Object.assign(call, fileText(output ?? ''));
      return;
    case 'edit':
      call.edits = editsOf(call.name, call.input, metadata, folder).map(({ edit, content }) => {
        builder.contents.record(edit, content);
        if (call.outcome === 'ok')
          builder.contents.offerBase(edit.path, files.get(pathKey(edit.path)) ?? (() => undefined));
        return edit;
      });
      return;
    case 'search':
      if (output !== null && call.name !== 'list')
        call.hits = whole(metadata.matches ?? metadata.count) ?? countHits(output);
      return;
    case 'agent':
      call.output =
        /<(?:task_result|subagent [^>]*)>\n?([\s\S]*?)\n?<\/(?:task_result|subagent)>/.exec(output ?? '')?.[1] ??
        call.output;
      return;
    case 'question':
      call.questions.forEach((question, index) => {
        const chosen = strings(list(metadata.answers)[index]);
        question.answer = chosen.join(', ') || null;
      });
  }
}

export function callOf(id: string, time: string | null, part: Fields, context: CallContext): ToolCall {
  const state = fields(part.state);
  const { start, end } = fields(state.time);
  const metadata = fields(state.metadata);
  const base = context.builder.startCall(id, isoTime(start) ?? time, string(part.tool) || 'unknown', state.input);
  const call: ToolCall = Object.assign(base, toolDetail(base.name, base.input, context.folder));
  call.outcome = outcomeOf(state);
  call.output = string(state.error) ?? string(state.output);
  if (metadata.truncated === true && call.kind !== 'read') call.outputNote = 'Only part of this output was kept.';
  call.images = imagesIn(records(state.attachments), context.builder);
  call.durationMs = typeof start === 'number' && typeof end === 'number' ? whole(end - start) : null;
  complete(call, metadata, context);
  return call;
}
