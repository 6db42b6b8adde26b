import { type Host, pathsOf } from '@vibe-replay/platform';
import { editorUserFolders } from '../../kit/editors.ts';

export const IDENTITY = { source: 'copilot', assistant: 'GitHub Copilot Chat' };

/** The folder, in an editor's user folder, that has one folder for each workspace. */
export const WORKSPACES = 'workspaceStorage';

export function roots(host: Host): string[] {
  const { join } = pathsOf(host);
  return editorUserFolders(host).flatMap((user) => [
    join(user, WORKSPACES),
    join(user, 'globalStorage', 'emptyWindowChatSessions'),
  ]);
}
