import { basename, dirname, join } from 'node:path';
import { entriesOf, headOf, isFile, type OnUnreadable } from '@vibe-replay/platform';

const MESSAGES = '.messages.json';

export const stemOf = (path: string): string => path.replace(/(?:\.messages)?\.json$/, '');

/** These look only at the fields before a file's first list, so that a file which quotes one is not taken for it. */
const openingOf = (path: string): string => /^\s*\{(?:"(?:[^"\\]|\\.)*"|[^["])*/.exec(headOf(path))?.[0] ?? '';

function isConversation(path: string): boolean {
  const opening = openingOf(path);
  if (!/"messages"\s*:\s*$/.test(opening)) return false;
  return /"agent"\s*:\s*"(?:lead|subagent|teammate)"/.test(opening) || /:\s*"<user_input mode=/.test(headOf(path));
}

function isManifest(path: string): boolean {
  const opening = openingOf(path);
  return /"session_id"\s*:/.test(opening) && /"(?:enable_tools|workspace_root|messages_path)"\s*:/.test(opening);
}

export function mainFilesIn(root: string, onUnreadable: OnUnreadable): string[] {
  return entriesOf(root, onUnreadable).flatMap((folder) => {
    const stem = join(folder, basename(folder));
    if (isFile(stem + MESSAGES)) return stem + MESSAGES;
    // Without the lead's messages, its sub-agents are sessions of their own.
    const orphans = entriesOf(folder).filter((path) => path.endsWith(MESSAGES));
    return [`${stem}.json`, ...orphans].filter((path) => isFile(path));
  });
}

export function recognise(path: string): string | null {
  if (isConversation(path)) return path;
  const conversation = stemOf(path) + MESSAGES;
  if (path === conversation) return isManifest(`${stemOf(path)}.json`) ? path : null;
  if (!isManifest(path)) return null;
  return isFile(conversation) ? conversation : path;
}

export interface SessionFiles {
  manifest: string;
  conversation?: string;
  agents: string[];
}

export function sessionFilesOf(main: string): SessionFiles {
  if (!main.endsWith(MESSAGES) && isManifest(main)) return { manifest: main, agents: [] };
  const folder = dirname(main);
  const isLead = main === join(folder, basename(folder) + MESSAGES);
  const agents = isLead
    ? entriesOf(folder).filter((path) => path.endsWith(MESSAGES) && path !== main && isFile(path))
    : [];
  return { manifest: main.endsWith(MESSAGES) ? `${stemOf(main)}.json` : '', conversation: main, agents };
}

export function filesOf(main: string): string[] {
  const { manifest, conversation, agents } = sessionFilesOf(main);
  return [conversation, manifest, ...agents].flatMap((file) => file || []);
}
