import { basename, dirname, join } from 'node:path';
import { type Fields, fields, isFields, list, parseJson } from '@vibe-replay/model';
import { decode, entriesOf, findEarlyRecord, type OnUnreadable, readHead } from '@vibe-replay/platform';
import { WORKSPACES } from './places.ts';

const HEAD_BYTES = 256 * 1024;
const CHATS = 'chatSessions';

/** The editor leaves a chat's JSON file behind when it starts a log for it. */
function chatsIn(folder: string, onUnreadable?: OnUnreadable): string[] {
  const paths = new Set(entriesOf(folder, onUnreadable));
  return [...paths].filter((path) => /\.jsonl?$/.test(path) && !paths.has(`${path}l`));
}

export function mainFilesIn(root: string, onUnreadable: OnUnreadable): string[] {
  if (basename(root) !== WORKSPACES) return chatsIn(root, onUnreadable);
  return entriesOf(root, onUnreadable).flatMap((storage) => chatsIn(join(storage, CHATS), onUnreadable));
}

/** The file that names the project, for a chat that is in a workspace's storage. */
export const workspaceFileOf = (chat: string): string | null =>
  basename(dirname(chat)) === CHATS ? join(dirname(chat), '..', 'workspace.json') : null;

export const filesOf = (main: string): string[] => [main, workspaceFileOf(main) ?? []].flat();

/** A workspace's file belongs to all of its chats. */
export const indexedBy = (path: string): string[] =>
  basename(path) === 'workspace.json' ? chatsIn(join(dirname(path), CHATS)) : [];

/** The fields that come before a chat's requests, and where those start. It needs only the start of the text. */
export function openingOf(json: string): { header: Fields; end: number } | null {
  const match = /"requests"\s*:\s*\[/.exec(json);
  if (!match) return null;
  const end = match.index + match[0].length;
  const header = parseJson(`${json.slice(0, end)}]}`);
  return isFields(header) ? { header, end } : null;
}

const touchesRequests = ({ kind, k, v }: Fields): boolean =>
  kind === 0 ? Array.isArray(fields(v).requests) : typeof kind === 'number' && list(k)[0] === 'requests';

/** Which of its two forms a chat's file has. An export is JSON. Null for any other file. */
export function formOf(path: string): 'json' | 'log' | null {
  const head = decode(readHead(path, HEAD_BYTES));
  const opening = openingOf(head);
  if (opening) {
    const hasChatFields = ['responderUsername', 'creationDate', 'initialLocation'].some((key) => key in opening.header);
    const hasTurns = /"message"\s*:/.test(head) && /"(?:requestId|response|variableData)"\s*:/.test(head);
    return hasChatFields || hasTurns ? 'json' : null;
  }
  if (/^\s*\{\s*"kind"\s*:\s*0\s*,\s*"v"\s*:\s*\{/.test(head) && head.includes('"requests"')) return 'log';
  return /"kind"\s*:\s*\d/.test(head) && findEarlyRecord(path, touchesRequests) ? 'log' : null;
}

export const recognise = (path: string): string | null => (formOf(path) ? path : null);
