import {
  type Fields,
  fields,
  type Outcome,
  parseJson,
  string,
  strings,
  type ToolKind,
  whole,
} from '@vibe-replay/model';
import { integer } from '../../../kit/values.ts';

/** What a tool returned, without the lines that Codex puts before it for the model. */
export interface Result {
  text: string;
  exitCode: number | null;
  /** Set while the process is still running. */
  processId: string | null;
}

const HEADER =
  /^(?:(?:Chunk ID|Wall time|Exit code|Original token count|Total output lines): .*\n|Process (?:exited|running) with .*\n){1,8}Output:(?:\n|$)/;
const REJECTED = /^(?:Wall time.*\n|Script error:\n)?(?:aborted(?: by user|$)|.{0,2000}\brejected by (?:the )?user\b)/;
const FAILED =
  /^(?:Script error:|(?:\w+ )?(?:verification )?failed\b|unsupported (?:custom tool )?call|execution error|patch rejected|err: |tool call error|unable to |invalid )/;

export function parseResult(output: string): Result {
  const json: Fields = output.startsWith('{') ? fields(parseJson(output)) : {};
  if (typeof json.output === 'string' && ('metadata' in json || 'wall_time_seconds' in json)) {
    const exitCode = integer(json.exit_code ?? fields(json.metadata).exit_code);
    return { text: json.output, exitCode, processId: whole(json.session_id)?.toString() ?? null };
  }
  const header = HEADER.exec(output)?.[0] ?? '';
  const code = /^(?:Exit code:|Process exited with code) (-?\d{1,10})$/m.exec(header)?.[1];
  return {
    text: output.slice(header.length),
    exitCode: code === undefined ? null : Number(code),
    processId: /^Process running with session ID (\d+)/m.exec(header)?.[1] ?? null,
  };
}

export const wasRejected = (text: string): boolean => REJECTED.test(text);

/** Codex records no status with an output: there is an exit code, or else only its wording. */
export function outcomeOf(kind: ToolKind, { text, exitCode, processId }: Result): Outcome {
  if (exitCode !== null) return exitCode === 0 ? 'ok' : 'failed';
  if (processId !== null) return 'unknown';
  if (wasRejected(text)) return 'rejected';
  if (FAILED.test(text)) return 'failed';
  if (kind === 'edit') return /^(?:Success|Done|\{\}$)/m.test(text) ? 'ok' : 'failed';
  return kind === 'shell' ? 'unknown' : 'ok';
}

/** The user's answer to each question of a `request_user_input` call. */
export function answersTo(questions: Fields[], output: string): (string | null)[] {
  const answers = new Map(Object.entries(fields(fields(parseJson(output)).answers)));
  return questions.map(({ id }) => {
    const chosen = fields(answers.get(string(id) ?? '')).answers;
    return strings(chosen).join(', ') || null;
  });
}
