import { type Fields, fields, isFields, string } from '@vibe-replay/model';

/** Record types that hold the client's bookkeeping, not the conversation. */
const BOOKKEEPING = new Set([
  'agent-color',
  'agent-name',
  'agent-setting',
  'api-request',
  'api-request-blob',
  'api-request-route',
  'api-request-shape',
  'atis-latch',
  'attachment',
  'bridge-session',
  'call-started',
  'declined-call',
  'file-history-delta',
  'file-history-snapshot',
  'mode',
  'permission-mode',
  'progress',
  'queue-operation',
  'system',
  'tag',
  'tools-used',
  'worktree-state',
]);

const STATE = new Set([
  'ai-title',
  'continued-in',
  'cost-state',
  'custom-title',
  'last-prompt',
  'pr-link',
  'relocated',
  'summary',
]);

export const isKnownType = (type: string): boolean =>
  type === 'user' || type === 'assistant' || BOOKKEEPING.has(type) || STATE.has(type);

/** By type, never by having a message: the request log has those too. */
export const isMessage = (record: Fields): boolean =>
  (record.type === 'user' || record.type === 'assistant') && isFields(record.message);

export const isWholeRecord = (value: Fields): boolean =>
  'type' in value && ('parentUuid' in value || 'sessionId' in value);

export const isResult = (block: Fields): boolean => block.type === 'tool_result';

export function imageData(block: Fields): string | null {
  return block.type === 'image' ? string(fields(block.source).data) : null;
}

/** A block's text, or a few words for one that has none. Inline images are handled apart. */
export function blockText(block: Fields): string | null {
  if (block.type === 'text') return string(block.text);
  if (block.type === 'tool_reference') return string(block.tool_name);
  if (block.type === 'image') return string(fields(block.source).url);
  if (block.type === 'document') return `[Document${string(block.title) ? `: ${block.title}` : ''}]`;
  return null;
}
