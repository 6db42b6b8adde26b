import {
  type Fields,
  type Outcome,
  type SessionBuilder,
  string,
  type ToolCall,
  type ToolDetail,
  whole,
} from '@vibe-replay/model';
import { wholeFileEdit } from '../../kit/patch.ts';
import { pathOfUri, resolveIn } from '../../kit/places.ts';
import { withoutLineNumbers } from '../../kit/tool-output.ts';
import { argument, integer } from '../../kit/values.ts';

/** One line of a transcript. Its arguments and its results share one object. */
export interface Step {
  id: string;
  type: string;
  status: string | null;
  body: Fields;
}

const RESULTS = new Set(
  'output content original_content new_content exit_code total_results user_rejected acknowledgement_type'.split(' '),
);

function outcomeOf({ status, body }: Step): Outcome {
  if (body.user_rejected === true || string(body.acknowledgement_type)?.includes('REJECT')) return 'rejected';
  if (status === 'error' || (typeof body.exit_code === 'number' && body.exit_code !== 0)) return 'failed';
  return status === 'done' ? 'ok' : 'unknown';
}

/** Numbered lines inside a `file` tag, or bare text whose `start_line` counts from 0. */
function viewedText({ content, start_line }: Fields): { output: string | null; startLine: number | null } {
  const text = string(content);
  if (text === null) return { output: null, startLine: null };
  const inside = /^<file [^\n]*>\n(.*)\n<\/file>\s*$/s.exec(text)?.[1];
  const numbered = inside === undefined ? null : withoutLineNumbers(inside);
  if (numbered) return { output: numbered.text, startLine: numbered.startLine };
  return { output: text, startLine: inside === undefined ? whole((whole(start_line) ?? 0) + 1) : null };
}

function detailOf({ type, body }: Step, project: string | null, builder: SessionBuilder): ToolDetail {
  const path = resolveIn(project, pathOfUri(body.path));
  switch (type) {
    case 'run_command': {
      const exitCode = integer(body.exit_code);
      return { kind: 'shell', command: string(body.command) ?? '', description: null, exitCode };
    }
    case 'view_file':
      return { kind: 'read', path, ...viewedText(body) };
    case 'code_action': {
      const after = string(body.new_content);
      if (after === null) return { kind: 'edit', edits: [{ path, action: 'modify', hunks: [] }] };
      const { edit, content } = wholeFileEdit(path, string(body.original_content) ?? undefined, after);
      builder.contents.record(edit, content);
      return { kind: 'edit', edits: [edit] };
    }
    case 'find':
    case 'grep_search':
    case 'list_directory':
      return { kind: 'search', pattern: argument(body, 'pattern query') ?? path, hits: whole(body.total_results) };
    case 'search_web':
    case 'read_url_content':
      return { kind: 'web', target: argument(body, 'query url') ?? '', links: [] };
    default:
      return { kind: type === 'mcp_tool' || 'server_name' in body ? 'mcp' : 'other' };
  }
}

export function toolCall(step: Step, project: string | null, builder: SessionBuilder): ToolCall {
  const input = Object.fromEntries(Object.entries(step.body).filter(([key]) => !RESULTS.has(key)));
  return {
    ...builder.startCall(step.id, null, step.type, input),
    output: string(step.body.output ?? step.body.content),
    outcome: outcomeOf(step),
    ...detailOf(step, project, builder),
  };
}
