import { type Fields, fields, isFields, type Outcome, parseJson, string } from '@vibe-replay/model';
import type { Call, Result } from '../steps.ts';

const HEADER = /^\[(\w+)(?:\]| [\s\S]*?\]) Result:[ \n]?/;
const NOT_RUN = /^(?:Tool \[(\w+)\] was not executed|Skipping tool \[(\w+))/;
/** A remark that came with an approval stands before the result, or in a result of its own. */
const APPROVAL =
  /^(?:The user (?:approved this operation and )?provided the following [\s\S]*?<\/feedback>|\{"status":"approved".*)\s*/;

const REJECTED =
  /^(?:The user denied|Changes were rejected|Skipping tool |\{"status":"denied"|Tool .{0,99}(?:was interrupted and not executed due to user rejecting|was not approved)|(?:The|This|Tool) .{0,99}was rejected by the user|(?:File: .*\nStatus: |(?:<files>\s*)?<file><path>.*<status>)Denied by user)/;
const FAILED =
  /^(?:The tool execution failed|\{"status":"error"|Access to .* is blocked by|Missing value for required|Tool \[\w+\] was not executed|Unable to apply|File (?:does not exist at|not found)|No match(?:es)? found (?:for|in file)|Error(?::| executing| reading)|<error_details>|File: .*\nError:|(?:<files>\s*)?<file><path>.*<error>)/;
const INTERRUPTED = /^(?:Task|Tool execution) was interrupted before/;

/** Gives a result in plain text to its call: the first of that name without one, else the first without one. */
export function settleByHeader(calls: Call[], text: string): Call | undefined {
  const [header, named, skipped] = HEADER.exec(text) ?? NOT_RUN.exec(text) ?? [];
  if (!header) return undefined;
  const sameName = calls.filter(({ name }) => name === (named ?? skipped));
  const isOpen = ({ result }: Call): boolean =>
    !result || result.outcome === 'unknown' || !withoutApproval(result.text);
  const call = sameName.find(isOpen) ?? sameName.at(-1) ?? calls.find(isOpen);
  if (call) call.result = { text: withoutHeader(text) };
  return call;
}

const withoutHeader = (text: string): string => text.replace(HEADER, '');
const withoutApproval = (text: string): string => text.replace(APPROVAL, '');

/** The SDK answers with one such item for each file, command or query of a call. */
const isItem = (value: unknown): value is Fields => isFields(value) && 'success' in value && 'query' in value;

export const imageIn = (block: Fields): string[] =>
  block.type === 'image' ? [string(fields(block.source).data ?? block.data) ?? ''] : [];

function textOf(value: unknown): string {
  if (isItem(value)) return textOf(value.result) || (string(value.error) ?? '');
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join('\n');
  if (!isFields(value)) return string(value) ?? '';
  return value.type === 'image' ? '' : (string(value.text ?? value.error) ?? JSON.stringify(value));
}

/** The result in a `tool_result` block. */
export function resultOfBlock({ content, is_error }: Fields): Result {
  const parsed = typeof content === 'string' && /^\[?\{"(?:query|error)":/.test(content) && parseJson(content);
  const parts = [parsed || content].flat();
  const text = withoutHeader(textOf(parts));
  const items = parts.filter(isItem);
  const failure = items.find(({ success }) => success === false);
  const exitCode = /exited with code (-?\d{1,10})/.exec(string(failure?.error) ?? '')?.[1];
  const failed = is_error === true || failure !== undefined;
  return {
    text,
    images: parts.flatMap((part) => [isItem(part) ? part.result : part].flat().map(fields).flatMap(imageIn)),
    outcome: failed ? (REJECTED.test(text) ? 'rejected' : 'failed') : items.length ? 'ok' : undefined,
    exitCode: exitCode ? Number(exitCode) : null,
  };
}

/** The status of a command is a sentence before its output. Older clients do not give the exit code. */
function commandResult(result: Result): Result {
  const [status] =
    /^Command (?:executed|failed|terminated|is still running)[\s\S]*?(?:\nOutput:\n|$)/.exec(result.text) ?? [];
  if (!status || result.outcome === 'ok') return result;
  if (status.startsWith('Command is')) return { ...result, outcome: 'unknown' };
  const code = /exit code:? (-?\d{1,10})/i.exec(status)?.[1];
  const exitCode = code ? Number(code) : result.exitCode;
  const failed = exitCode || /^Command (?:failed|terminated)|terminated by signal/.test(status);
  const outcome = failed ? 'failed' : (result.outcome ?? (code ? 'ok' : 'unknown'));
  const saysMore = outcome !== 'ok' && !status.endsWith('\nOutput:\n');
  return { ...result, text: result.text.slice(saysMore ? 0 : status.length), exitCode, outcome };
}

function outcomeOf(text: string): Outcome {
  const opening = text.slice(0, 1000).trimStart();
  if (REJECTED.test(opening)) return 'rejected';
  return FAILED.test(opening) ? 'failed' : INTERRUPTED.test(opening) ? 'unknown' : 'ok';
}

/** A result with its real outcome. */
export function judged(recorded: Result, isCommand: boolean): Result & { outcome: Outcome } {
  const plain = { ...recorded, text: withoutApproval(recorded.text) };
  const result = isCommand ? commandResult(plain) : plain;
  return { ...result, outcome: result.outcome ?? outcomeOf(result.text) };
}
