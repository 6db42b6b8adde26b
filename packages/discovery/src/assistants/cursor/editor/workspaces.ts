import { basename, dirname } from 'node:path';
import { type Fields, fields, isoTime, list, records, shortTitle, string, strings } from '@vibe-replay/model';
import type { LiveDatabase } from '@vibe-replay/platform';
import type { Place } from '../../../kit/places.ts';
import { asText } from '../../../kit/values.ts';
import type { Chat } from '../chat.ts';
import { foldersOfStorage } from '../places.ts';
import { isUserBubble, itemAt, textOfBubble } from './rows.ts';

/** One folder of `workspaceStorage`. */
export interface Workspace {
  id: string;
  folders: Place[];
  /** The global database's chats that this window is known to have held. */
  chatIds: string[];
}

/** Chats from before 2025, which only their workspace holds, in the shape of a newer chat with inline bubbles. */
export function oldChats(database: LiveDatabase): Fields[] {
  const composers = records(fields(itemAt(database, 'composer.composerData')).allComposers);
  const tabs = records(fields(itemAt(database, 'workbench.panel.aichat.view.aichat.chatdata')).tabs).map((tab) => ({
    composerId: tab.tabId,
    name: tab.chatTitle,
    lastUpdatedAt: tab.lastSendTime,
    conversation: tab.bubbles,
  }));
  // A tab can hold nothing but an unsent draft.
  return [...composers, ...tabs].filter(
    (chat) => typeof chat.composerId === 'string' && records(chat.conversation).some(textOfBubble),
  );
}

export const titleOfComposer = (name: unknown, bubbles: Fields[]): string =>
  string(name)?.trim() || shortTitle(bubbles.filter(isUserBubble).map(textOfBubble).find(Boolean) ?? '');

export interface WorkspaceContents {
  chatIds: string[];
  chats: Chat[];
  /** Whether it has a prompt history but no chat: those prompts have no replies and make no session. */
  promptsOnly: boolean;
}

export function describeWorkspace(database: LiveDatabase): WorkspaceContents {
  if (!database.tables().has('ItemTable')) return { chatIds: [], chats: [], promptsOnly: false };
  const { path } = database;
  const index = fields(itemAt(database, 'composer.composerData'));
  const headers = [
    ...records(index.allComposers),
    ...records(fields(itemAt(database, 'composer.composerHeaders')).allComposers),
  ];
  const ids = [
    ...headers.map((header) => header.composerId),
    ...list(index.selectedComposerIds),
    ...list(index.lastFocusedComposerIds),
  ];
  const [place] = foldersOfStorage(dirname(path));
  const chats = oldChats(database).map(
    (chat): Chat => ({
      layer: 'workspace',
      path,
      revision: String(JSON.stringify(chat).length),
      id: asText(chat.composerId),
      title: titleOfComposer(chat.name, records(chat.conversation)),
      ...(place ?? { project: null }),
      updatedAt: isoTime(chat.lastUpdatedAt ?? chat.createdAt),
    }),
  );
  const promptsOnly = !ids.length && !chats.length && list(itemAt(database, 'aiService.prompts')).length > 0;
  return { chatIds: strings(ids), chats, promptsOnly };
}

export const workspaceAt = (storage: string, chatIds: string[]): Workspace => ({
  id: basename(storage),
  folders: foldersOfStorage(storage),
  chatIds,
});
