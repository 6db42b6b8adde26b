import { type Host, pathsOf } from '@vibe-replay/platform';
import { editorUserFolders, isUsualEditorFolder } from '../../kit/editors.ts';
import { fileSource } from '../../kit/file-source.ts';
import type { Source } from '../../kit/source.ts';

export const IDENTITY = { source: 'copilot', assistant: 'GitHub Copilot Chat' };

export const WORKSPACES = 'workspaceStorage';

export function roots(host: Host): string[] {
  const { join } = pathsOf(host);
  return editorUserFolders(host).flatMap((user) => [
    join(user, WORKSPACES),
    join(user, 'globalStorage', 'emptyWindowChatSessions'),
  ]);
}

export const copilot: Source = fileSource({
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: ['copilot-chat', 'github-copilot'],
  hint: 'Set VSCODE_PORTABLE for a portable editor, or give the path of a chat or of its export.',
  roots,
  isUsual: isUsualEditorFolder,
  locator: () => import('./locate.ts'),
  read: async (main) => (await import('./read.ts')).readSession(main),
});
