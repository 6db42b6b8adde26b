import { type Fields, isoTime, whole } from '@vibe-replay/model';
import { deletion, hunkEdit, unifiedHunks, wholeFileEdit } from '../../../kit/patch.ts';
import type { Proto } from '../../../kit/protobuf.ts';
import { integer } from '../../../kit/values.ts';
import { type CallResult, NO_RESULT } from '../tools/calls.ts';

export interface BinaryCall {
  id: string | undefined;
  name: string;
  args: Fields;
  time: string | null;
  result: CallResult;
}

type Blobs = (id: string) => string | undefined;

interface Shape {
  name: string;
  /** Argument names by field number, where those are known. */
  args?: Record<number, string>;
  result?(result: Proto, args: Fields, blobs: Blobs): CallResult;
}

const SUCCESS = 1;

function shell(result: Proto): CallResult {
  const outcome = result.which([SUCCESS, 2, 3, 4]);
  if (outcome === 4) return { outcome: 'rejected', output: '' };
  if (outcome !== SUCCESS && outcome !== 2) return { outcome: 'failed', output: outcome ? 'Timed out.' : null };
  const run = result.at(outcome);
  const interleaved = run.text(outcome === SUCCESS ? 10 : 9);
  const exitCode = integer(run.number(3)) || null;
  return {
    outcome: outcome === SUCCESS && !exitCode ? 'ok' : 'failed',
    output: interleaved ?? [run.text(5), run.text(6)].filter(Boolean).join('\n'),
    exitCode,
    durationMs: whole(run.number(7)),
  };
}

function edit(result: Proto, args: Fields): CallResult {
  if (result.has(6)) return { outcome: 'rejected', output: null };
  if (!result.has(SUCCESS)) return { outcome: 'failed', output: result.at(7).text(2) ?? null };
  const [before, after] = [result.at(SUCCESS).text(6), result.at(SUCCESS).text(7)];
  // An empty text is left out, so a missing "before" is a new file and a missing "after" an emptied one.
  const path = String(args.path ?? '');
  const hunks = unifiedHunks(result.at(SUCCESS).text(5) ?? '');
  const isWhole = before !== undefined || after !== undefined;
  const edits = isWhole
    ? [wholeFileEdit(path, before || null, after ?? '')]
    : hunks.length
      ? [hunkEdit(path, hunks)]
      : undefined;
  return { outcome: 'ok', output: null, edits };
}

function read(result: Proto, _: Fields, blobs: Blobs): CallResult {
  if (!result.has(SUCCESS)) return { outcome: 'failed', output: result.at(2).text(1) ?? null };
  const [stored] = result.at(SUCCESS).ids(10);
  return { outcome: 'ok', output: result.at(SUCCESS).text(1) ?? (stored && blobs(stored)) ?? null, isFileText: true };
}

function grep(result: Proto): CallResult {
  if (!result.has(SUCCESS)) return { outcome: 'failed', output: null };
  const lines = result
    .at(SUCCESS)
    .all(4)
    .flatMap((root) => [
      ...root.at(2).at(2).texts(1),
      ...root
        .at(2)
        .at(3)
        .all(1)
        .flatMap((file) => file.all(2).map((hit) => `${file.text(1)}:${hit.number(1) ?? 0}:${hit.text(2) ?? ''}`)),
    ]);
  return { outcome: 'ok', output: lines.join('\n') };
}

const succeeded = (result: Proto): CallResult => (result.has(SUCCESS) ? { outcome: 'ok', output: null } : NO_RESULT);

/** The cases of `agent.v1.ToolCall`, by field number. */
const SHAPES: Record<number, Shape> = {
  1: { name: 'Shell', args: { 1: 'command', 2: 'working_directory' }, result: shell },
  3: {
    name: 'Delete',
    args: { 1: 'path' },
    result: (result, args) => ({ ...succeeded(result), edits: [deletion(String(args.path ?? ''))] }),
  },
  4: { name: 'Glob' },
  5: { name: 'Grep', args: { 1: 'pattern', 2: 'path' }, result: grep },
  8: { name: 'Read', args: { 1: 'path' }, result: read },
  9: { name: 'TodoWrite' },
  12: { name: 'Edit', args: { 1: 'path' }, result: edit },
  13: { name: 'LS' },
  15: { name: 'CallMcpTool' },
  17: { name: 'CreatePlan' },
  18: { name: 'WebSearch' },
  19: { name: 'Task' },
  37: { name: 'WebFetch' },
};

/** A call and its result, as the editor's `toolCallBinary` and the CLI's steps hold them. */
export function binaryCall(message: Proto, blobs: Blobs): BinaryCall {
  const field = message.which(Object.keys(SHAPES).map(Number)) ?? 0;
  const { name = 'unknown', args: names = {}, result: readResult = succeeded } = SHAPES[field] ?? {};
  const call = message.at(field);
  const args = Object.fromEntries(
    Object.entries(names).flatMap(([number, argument]) =>
      call
        .at(1)
        .texts(Number(number))
        .map((text) => [argument, text]),
    ),
  );
  const result = call.has(2) ? readResult(call.at(2), args, blobs) : NO_RESULT;
  const [start, end] = [message.number(59), message.number(60)];
  return {
    id: message.text(57) ?? (name === 'Shell' ? call.at(1).text(4) : undefined),
    name,
    args,
    time: isoTime(start),
    result: { ...result, durationMs: start && end ? whole(end - start) : result.durationMs },
  };
}
