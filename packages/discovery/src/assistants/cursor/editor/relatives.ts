import { type Fields, fields, records, string, whole } from '@vibe-replay/model';
import type { Query } from '@vibe-replay/platform';
import { asText } from '../../../kit/values.ts';
import type { Chat } from '../chat.ts';
import { sharedStart } from '../copies.ts';
import { bubblePrefix, isUserBubble, objectIn, textOfBubble, valueAt } from './rows.ts';

/** A side chat is recorded as a sub-agent, but it is the user who types in it. */
export const isSideChat = (subagentInfo: unknown): boolean => fields(subagentInfo).subagentTypeName === 'side-chat';

const ASSISTANT = 2;

/** The text of the user's first bubbles. */
function firstPrompts(query: Query, id: string, limit: number): string[] {
  return records(objectIn(valueAt(query, `composerData:${id}`))?.fullConversationHeadersOnly)
    .filter(({ type }) => type !== ASSISTANT)
    .map(({ bubbleId }) => objectIn(valueAt(query, bubblePrefix(id) + asText(bubbleId))) ?? {})
    .filter(isUserBubble)
    .slice(0, limit)
    .map(textOfBubble);
}

/** How a chat stands to the one that it came from. */
export function kinshipOf(query: Query, id: string, chat: Fields, header: Fields): Partial<Chat> {
  const info = { ...fields(chat.subagentInfo), ...fields(header.subagentInfo) };
  const parent = string(info.parentComposerId);
  if (isSideChat(info)) {
    const seeds = whole(info.sideChatSeedTurnCount) ?? 0;
    const prompts = firstPrompts(query, id, seeds + 1);
    // Only turns that the parent still has are copies: it may have been deleted or taken back.
    const copiedTurns = parent ? sharedStart(prompts, firstPrompts(query, parent, seeds)) : 0;
    const addsNothing = copiedTurns > 0 && copiedTurns === prompts.length;
    return { isSideChat: true, forkOf: parent ?? undefined, copiedTurns, isNested: addsNothing };
  }
  if (!parent && !header.isSubagent && !id.startsWith('task-')) return {};
  const sql = 'SELECT 1 FROM cursorDiskKV WHERE key = ? AND value IS NOT NULL';
  return { isChild: true, isNested: !parent || query(sql, `composerData:${parent}`).length > 0 };
}
