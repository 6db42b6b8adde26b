import { isUsualEditorFolder } from '../../editors.ts';
import { fileSource } from '../../file-source.ts';
import type { Listing, Source } from '../../source.ts';
import { chatsBelow, chatsOfWorkspaceFile, formOf, IDENTITY, rootsOf, workspaceFileOf } from './locate.ts';

const chats = fileSource({
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: ['copilot-chat', 'github-copilot'],
  hint: 'Set VSCODE_PORTABLE for a portable editor, or give the path of a chat or of its export.',
  roots: rootsOf,
  isUsual: isUsualEditorFolder,
  mainFilesIn: chatsBelow,
  recognise: (path) => (formOf(path) ? path : null),
  filesOf: (main) => [main, workspaceFileOf(main) ?? []].flat(),
  read: async (main) => (await import('./read.ts')).readSession(main),
});

export const copilot: Source = {
  ...chats,

  /** A workspace's file belongs to all of its chats, so it stands for them all. */
  async open(path, context) {
    const listings: Listing[] = [];
    for (const chat of chatsOfWorkspaceFile(path)) listings.push(...((await chats.open(chat, context)) ?? []));
    return listings.length ? listings : chats.open(path, context);
  },
};
