import { type Fields, fields, isFields, isoTime, string, whole } from '@vibe-replay/model';
import { type Entry, type LineOptions, type Read, readHead, readRecords, upTo } from '@vibe-replay/platform';
import { inflating, isCompressed } from './zstd/inflate.ts';

/** One record, in the envelope that Codex has written since autumn 2025. */
export interface Line {
  type: string;
  payload: Fields;
  time: string | null;
  /** Its position in a paginated history, which runs on from file to file. */
  ordinal: number | null;
}

/** What a rollout's first record says of its thread. */
export interface Header {
  id: string | null;
  time: string | null;
  project: string | null;
  remote: string | null;
  branch: string | null;
  startCommit: string | null;
  forkOf: string | null;
  copyOf: string | null;
  paginated: boolean;
  /** The ordinal at which this file takes over from another. */
  continuesAt: number | null;
  /** Set on a sub-agent. `ownFrom` is the first ordinal that is not a copy of its parent's history. */
  agent: { parent: string | null; task: string | null; isInternal: boolean; ownFrom: number | null } | null;
}

/** Our copies name their original after this, since Codex drops unknown fields when it migrates a file. */
export const COPY_VERSION = '0.0.0+copy-of-';

const ENVELOPES = new Set(['session_meta', 'response_item', 'event_msg', 'turn_context']);
const HEAD_BYTES = 64 * 1024;
/** The first line holds the system prompt and the user's instructions. */
const OPENING_BYTES = 4_000_000;
const OPENING_LINES = 20;

const isEnvelope = (record: Fields): boolean => typeof record.type === 'string' && isFields(record.payload);

const isBareHeader = (record: Fields): boolean =>
  record.type === undefined && typeof record.id === 'string' && typeof record.timestamp === 'string';

export function toLine(record: Fields): Line {
  const [time, ordinal] = [isoTime(record.timestamp), whole(record.ordinal)];
  if (isEnvelope(record)) return { type: String(record.type), payload: fields(record.payload), time, ordinal };
  return { type: isBareHeader(record) ? 'session_meta' : 'response_item', payload: record, time, ordinal };
}

/** The records of a plain or compressed rollout. */
export function* entriesIn(path: string, options: LineOptions = {}, maxBytes = Infinity): Generator<Entry> {
  let [line, isCut] = [0, false];
  const onDamage = (): void => {
    isCut = true;
  };
  const compressed = isCompressed(path);
  const through = (read: Read): Read => upTo(maxBytes, compressed ? inflating(path, read, onDamage) : read);
  for (const entry of readRecords(path, { ...options, through, isRecord: isEnvelope })) {
    line = entry.line;
    yield entry;
  }
  if (isCut) yield { line: line + 1, damage: 'and all after it are lost: the compressed data is damaged', lost: true };
}

function* openingRecords(path: string): Generator<Fields> {
  for (const { line, record } of entriesIn(path, {}, OPENING_BYTES)) {
    if (record) yield record;
    if (line >= OPENING_LINES) return;
  }
}

export function isRollout(path: string): boolean {
  const marks = /"(?:session_meta|response_item|event_msg|turn_context|record_type|instructions)"/;
  if (!isCompressed(path) && !marks.test(readHead(path, HEAD_BYTES).toString('latin1'))) return false;
  let hasBareHeader = false;
  for (const record of openingRecords(path)) {
    if (isEnvelope(record) && ENVELOPES.has(String(record.type))) return true;
    if (hasBareHeader && (record.record_type === 'state' || (record.type === 'message' && record.role))) return true;
    hasBareHeader ||= isBareHeader(record);
  }
  return false;
}

/** A git remote without its login, password or query. The `git@` of SSH is the same for everybody, and stays. */
function withoutCredentials(url: string): string {
  const [, scheme = '', login, rest = url] = /^([\w+.-]+:\/\/)?(?:(.*)@)?(.*)$/s.exec(url) ?? [];
  return `${scheme}${login === 'git' ? 'git@' : ''}${rest.replace(/[?#].*/s, '')}`;
}

export function headerOf(path: string): Header {
  const [first = {}] = openingRecords(path);
  const { type, payload, time } = toLine(first);
  const meta = type === 'session_meta' ? payload : {};
  const { subagent } = fields(meta.source);
  const spawn = fields(fields(subagent).thread_spawn);
  const parent = string(meta.parent_thread_id ?? spawn.parent_thread_id);
  const version = string(meta.cli_version) ?? '';
  // Every such thread opens with the same words, which name none.
  const guardian = fields(subagent).other === 'guardian' ? `Review of approvals ${string(meta.id)?.slice(-8)}` : null;
  const agent = {
    parent: parent === meta.id ? null : parent,
    task: string(spawn.agent_path ?? meta.agent_role ?? meta.agent_nickname ?? guardian ?? subagent),
    // Codex's own requests, such as the review of an approval.
    isInternal: fields(subagent).other !== undefined || subagent === 'compact',
    ownFrom: whole(meta.subagent_history_start_ordinal),
  };
  return {
    id: string(meta.id) || null,
    time: isoTime(meta.timestamp) ?? time,
    project: string(meta.cwd) || null,
    remote: withoutCredentials(string(fields(meta.git).repository_url) ?? '') || null,
    branch: string(fields(meta.git).branch),
    startCommit: string(fields(meta.git).commit_hash),
    forkOf: string(meta.forked_from_id),
    copyOf: version.startsWith(COPY_VERSION) ? version.slice(COPY_VERSION.length) : null,
    paginated: meta.history_mode === 'paginated',
    continuesAt: whole(fields(meta.history_base).end_ordinal_exclusive),
    agent: parent || subagent ? agent : null,
  };
}
