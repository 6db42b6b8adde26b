import { type Fields, fields, isFields, isoTime, parseJson, records, string } from '@vibe-replay/model';
import type { Cell, LiveDatabase, Query } from '@vibe-replay/platform';

/** Values are declared as blobs, and stored as text, blobs or NULL. */
export const VALUE = 'CAST(value AS TEXT)';

/** Keys are selected by range: `LIKE` would scan the whole table, most of which is file content. */
export const IN_RANGE = 'FROM cursorDiskKV WHERE key >= ? AND key < ?';
export const rangeOf = (prefix: string): [string, string] => [prefix, `${prefix}\u{10ffff}`];

export const bubblePrefix = (chatId: string): string => `bubbleId:${chatId}:`;

export function objectIn(cell: Cell | undefined): Fields | null {
  const value = parseJson(string(cell));
  return isFields(value) ? value : null;
}

export const valueAt = (query: Query, key: string): string | null =>
  string(query(`SELECT ${VALUE} FROM cursorDiskKV WHERE key = ?`, key)[0]?.[0]);

/** `ItemTable` also holds login tokens, so it is only ever read by one of these keys. */
type ItemKey =
  | 'composer.composerHeaders'
  | 'composer.composerData'
  | 'workbench.panel.aichat.view.aichat.chatdata'
  | 'aiService.prompts'
  | 'aiService.generations';

export const itemAt = (database: LiveDatabase, key: ItemKey): unknown =>
  parseJson(string(database.read((query) => query(`SELECT ${VALUE} FROM ItemTable WHERE key = ?`, key))[0]?.[0]));

/** `clientStartTime` is left alone: it can count from the start of the process. */
export function timeOfBubble(bubble: Fields): string | null {
  const { clientRpcSendTime, clientSettleTime, clientEndTime } = fields(bubble.timingInfo);
  const times = [
    bubble.createdAt,
    bubble.startedAtMs,
    clientRpcSendTime,
    clientSettleTime,
    clientEndTime,
    bubble.timestamp,
  ];
  return times.map(isoTime).find((time) => time !== null && time > '2020') ?? null;
}

export const isUserBubble = (bubble: Fields): boolean => bubble.type === 1 || bubble.type === 'user';

/** The text of a Lexical or ProseMirror tree. */
function treeText(node: Fields, depth = 0): string {
  if (typeof node.text === 'string') return node.text;
  if (node.type === 'linebreak' || node.type === 'hardBreak') return '\n';
  const children = depth < 50 ? records(node.children ?? node.content) : [];
  return children.map((child) => treeText(child, depth + 1)).join(depth === 0 ? '\n' : '');
}

export function textOfBubble(bubble: Fields): string {
  const plain = string(bubble.text) || string(bubble.rawText);
  const rich = string(bubble.richText) ?? '';
  if (plain || !rich) return plain ?? '';
  const tree = parseJson(rich);
  return isFields(tree) ? treeText(isFields(tree.root) ? tree.root : tree) : rich;
}
