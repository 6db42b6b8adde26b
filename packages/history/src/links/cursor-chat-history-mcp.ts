import { join } from 'node:path';
import { parseJson, string, UserError } from '@vibe-replay/model';
import { folderFromEnv, type Host, type LiveDatabase } from '@vibe-replay/platform';

const DATA_FOLDERS: Partial<Record<Host['platform'], string>> = {
  darwin: 'Library/Application Support',
  win32: 'AppData/Roaming',
};

/** Where cursor-chat-history-mcp keeps its links. */
export function oldLinksPath(host: Host): string {
  const folder = DATA_FOLDERS[host.platform] ?? '.local/share';
  return folderFromEnv(host, 'CURSOR_LINKS_DB_PATH') ?? join(host.home, folder, 'CursorChatHistory', 'links.sqlite');
}

/** Its manual links, not yet checked. Its automatic ones are left behind: they rest on time alone. */
export function oldLinksIn(database: LiveDatabase): unknown[] {
  if (!database.tables().has('links')) throw new UserError(`${database.path} has no table of links.`);
  const sql =
    "SELECT conversationId, lower(commitHash), matchedFiles, confidence, createdAt FROM links WHERE status = 'manual'";
  return database
    .read((query) => query(sql))
    .filter(([sessionId, commit]) => string(sessionId) && /^[0-9a-f]{4,64}$/.test(String(commit)))
    .map(([sessionId, commit, files, confidence, createdAt]) => ({
      sessionId,
      commit,
      files: parseJson(string(files)),
      confidence,
      createdAt,
    }));
}
