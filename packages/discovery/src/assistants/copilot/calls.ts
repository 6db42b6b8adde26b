import {
  type Fields,
  fields,
  isoTime,
  list,
  type Outcome,
  parseJson,
  records,
  type SessionBuilder,
  string,
  type ToolCall,
  type ToolOf,
  wentWrong,
  whole,
} from '@vibe-replay/model';
import { integer } from '../../kit/values.ts';
import type { Files } from './edits.ts';
import type { Call } from './response.ts';
import { answeredQuestion, messageText, toolDetail } from './tools.ts';

const DENIED = 0;
const SKIPPED = 5;
const THROWN = /^ERROR(?: while calling tool|: Your input to the tool)/;

/** The text of a result that was saved as the tree of a prompt. */
function treeText(root: unknown): string {
  const chunks: string[] = [];
  let opensElement = false;
  for (const stack = [root]; stack.length; ) {
    const { text, lineBreakBefore, children } = fields(stack.pop());
    if ((opensElement || lineBreakBefore === true) && chunks.at(-1)?.endsWith('\n') === false) chunks.push('\n');
    if (typeof text === 'string' && text) chunks.push(text);
    opensElement = list(children).length > 0;
    for (const child of list(children).toReversed()) stack.push(child);
  }
  return chunks.join('');
}

const joined = (texts: string[]): string | null => (texts.length ? texts.filter(Boolean).join('\n') : null);

/** What the model was told, else what the editor showed. A terminal's own output is cleaner than its retelling. */
function outputOf({ part, asked }: Call): string | null {
  const shown = fields(part.toolSpecificData);
  const told = records(fields(asked?.result).content).map(({ value }) => string(value) ?? treeText(fields(value).node));
  const embedded = records(fields(part.resultDetails).output).filter(({ isText }) => isText === true);
  return (
    string(fields(shown.terminalCommandOutput).text) ??
    joined(told) ??
    string(shown.result) ??
    joined(embedded.map(messageText)) ??
    string(part.resultError)
  );
}

function exitCodeOf(state: Fields, output: string | null): number | null {
  const told = /Command exited with code (-?\d{1,10})\s*$/.exec(output?.slice(-100) ?? '')?.[1];
  return integer(state.exitCode) ?? (told ? Number(told) : null);
}

function outcomeOf({ part, groups, kind }: Call, output: string | null, exitCode: number | null): Outcome {
  const confirmation = fields(part.isConfirmed).type;
  const text = output ?? '';
  if (part.isConfirmed === false || confirmation === DENIED || confirmation === SKIPPED) return 'rejected';
  if (/^The user (?:chose to skip|cancelled) the tool call/.test(text)) return 'rejected';
  if (exitCode !== null) return exitCode ? 'failed' : 'ok';
  if (part.resultError || fields(part.resultDetails).isError === true || THROWN.test(text)) return 'failed';
  if (kind === 'edit' && /\b(?:failed|error|could not)\b/i.test(text) && !text.includes('successfully'))
    return 'failed';
  // `isComplete` proves nothing: the editor sets it on any call that it saves.
  return output !== null || groups.length || part.pastTenseMessage ? 'ok' : 'unknown';
}

/** File text comes in a code fence, under a heading if it is only part of the file. */
function unwrapRead(call: ToolOf<'read'>, files: Files): void {
  const output = call.output ?? '';
  const [heading = '', firstLine] = /^File: [^\n]*? Lines (\d{1,9}) to [^\n]*\n/.exec(output) ?? [];
  const text = /^(`{3,})[^`\n]*\n(.*)\n\1\s*$/s.exec(output.slice(heading.length))?.[2];
  call.output = text ?? output.slice(heading.length);
  call.startLine = firstLine ? Number(firstLine) : whole(call.input.startLine ?? call.input.offset ?? 1) || 1;
  const isAbridged = /\[truncated\]|Lines? \d+(?:-\d+)? omitted/.test(call.output);
  if (text !== undefined && !heading && call.startLine === 1 && !isAbridged) files.saw(call.path, text);
}

function hitsOf({ part }: Call, output: string | null): number | null {
  const count = /^(\d{1,9}) (?:total )?(?:match|result)/.exec(output ?? '')?.[1];
  if (count) return Number(count);
  if (/^No (?:matches|files) found/.test(output ?? '')) return 0;
  return Array.isArray(part.resultDetails) ? part.resultDetails.length : null;
}

export function toolCall(record: Call, files: Files, builder: SessionBuilder): ToolCall {
  const shown = fields(record.part.toolSpecificData);
  const state = fields(shown.terminalCommandState);
  const time = isoTime(state.timestamp) ?? record.asked?.time ?? null;
  const base = builder.startCall(record.id, time, record.name, record.args);
  const call: ToolCall = { ...base, ...toolDetail(record.kind, base.input, shown), output: outputOf(record) };
  const exitCode = call.kind === 'shell' ? exitCodeOf(state, call.output) : null;
  call.outcome = outcomeOf(record, call.output, exitCode);
  call.durationMs = whole(state.duration);
  if (fields(shown.terminalCommandOutput).truncated === true)
    call.outputNote = 'The editor kept only part of the output.';
  call.images = records(fields(record.part.resultDetails).output)
    .filter(({ mimeType, isText }) => !isText && string(mimeType)?.startsWith('image/'))
    .flatMap(({ value }) => builder.addImage(string(value) ?? ''));

  if (call.kind === 'shell') call.exitCode = exitCode;
  else if (call.kind === 'search') call.hits = hitsOf(record, call.output);
  else if (call.kind === 'edit') call.edits = files.editsOf(call.name, call.input, record.groups, !wentWrong(call));
  else if (call.kind === 'read') {
    call.path = files.resolve(call.path);
    if (call.outcome === 'ok' && call.output && !call.images.length) unwrapRead(call, files);
  } else if (call.kind === 'question') {
    const answers = fields(fields(parseJson(call.output)).answers);
    call.questions = records(call.input.questions).map((question) => answeredQuestion(question, answers));
  }
  return call;
}
