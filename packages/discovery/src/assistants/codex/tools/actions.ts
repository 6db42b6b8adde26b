import { type Fields, fields, list, type Outcome, records, string, whole } from '@vibe-replay/model';
import { placeOfUri } from '../../../kit/places.ts';
import { integer } from '../../../kit/values.ts';
import { imageUrlsOf, textsOf } from '../user-text.ts';
import { commandOf } from './tools.ts';

/** Codex's own report of something that it did. It is truer than the output that the model was given. */
export interface Action {
  id: string | null;
  name: string;
  input: unknown;
  outcome: Outcome;
  durationMs: number | null;
  /** Where this is missing, the model's copy is the only one. */
  output?: string;
  imageUrls?: string[];
  exitCode?: number | null;
  /** Where a command ran. */
  folder?: string;
  changes?: unknown;
  agentId?: string | null;
}

type Particulars = Pick<Action, 'name' | 'input'> & Partial<Action>;

const streams = ({ stdout, stderr }: Fields): string => (string(stdout) ?? '') + (string(stderr) ?? '');

function command(item: Fields): Particulars | null {
  // The first is also a message in the user's role, and the second repeats the output of a running command.
  if (item.source === 'user_shell' || item.source === 'unified_exec_interaction') return null;
  const exitCode = item.status === 'declined' ? null : integer(item.exit_code);
  const output = string(item.aggregated_output) || streams(item) || (string(item.formatted_output) ?? '');
  return {
    name: 'exec_command',
    input: { cmd: commandOf(item) },
    folder: placeOfUri(item.cwd)?.project,
    output,
    exitCode,
    ...(exitCode ? { outcome: 'failed' } : {}),
  };
}

const fileChange = (item: Fields): Particulars => ({
  name: 'apply_patch',
  input: {},
  output: streams(item),
  changes: item.changes,
});

function mcp(item: Fields): Particulars {
  const { server, tool, arguments: input } = fields(item.invocation ?? item);
  const { Ok, Err } = fields(item.result);
  const { content, isError, structuredContent } = fields(Ok ?? item.result);
  const error = string(Err ?? fields(item.error).message);
  const output = error ?? (textsOf(content).join('\n') || (structuredContent ? undefined : ''));
  const name = `mcp__${string(server) ?? ''}__${string(tool) ?? ''}`;
  return { name, input, output, imageUrls: imageUrlsOf(content), ...(error || isError ? { outcome: 'failed' } : {}) };
}

const spawn = (item: Fields, agentId: unknown): Particulars => ({
  name: 'spawn_agent',
  input: { message: string(item.prompt) },
  agentId: string(agentId),
});

const activity = (item: Fields): Particulars | null =>
  item.kind === 'started' ? spawn(item, item.agent_thread_id) : null;

const web = (item: Fields): Particulars => ({
  name: 'web_search',
  input: item.action ?? { query: string(item.query) },
});

/** Paginated items, and the legacy events that say the same. */
const ACTIONS = new Map<unknown, (item: Fields) => Particulars | null>([
  ['CommandExecution', command],
  ['exec_command_end', command],
  ['FileChange', fileChange],
  ['patch_apply_end', fileChange],
  ['McpToolCall', mcp],
  ['mcp_tool_call_end', mcp],
  ['SubAgentActivity', activity],
  ['sub_agent_activity', activity],
  [
    'CollabAgentToolCall',
    (item) => (item.tool === 'spawn_agent' ? spawn(item, list(item.receiver_thread_ids)[0]) : null),
  ],
  ['collab_agent_spawn_end', (item) => spawn(item, item.new_thread_id)],
  ['WebSearch', web],
  ['Extension', (item) => (item.kind === 'web.search' ? web(item) : null)],
  ['ImageView', (item) => ({ name: 'view_image', input: { path: placeOfUri(item.path)?.project ?? null } })],
  [
    'DynamicToolCall',
    (item) => ({
      name: string(item.tool) ?? 'unknown',
      input: item.arguments,
      output: textsOf(records(item.content_items)).join('\n'),
    }),
  ],
]);

function statusOf({ status, success }: Fields): Outcome {
  if (status === 'declined') return 'rejected';
  if (status === 'failed' || success === false) return 'failed';
  return status === 'in_progress' || status === 'inProgress' ? 'unknown' : 'ok';
}

export function actionOf(item: Fields): Action | null {
  const particulars = ACTIONS.get(item.type)?.(item);
  if (!particulars) return null;
  const { secs, nanos } = fields(item.duration);
  const durationMs = whole(secs) === null ? null : whole(Number(secs) * 1000 + (whole(nanos) ?? 0) / 1e6);
  return { id: string(item.id ?? item.call_id ?? item.event_id), outcome: statusOf(item), durationMs, ...particulars };
}
