import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Fields, fields, parseJson, string } from '@vibe-replay/model';
import {
  decode,
  entriesOf,
  filesBelow,
  findEarlyRecord,
  isFile,
  type OnUnreadable,
  readHead,
  readSideJson,
  statOf,
} from '@vibe-replay/platform';

const HEAD_BYTES = 16_384;
const CHAT_NAME = /^session-.*\.jsonl?$/;

export const isHeader = (record: Fields): boolean =>
  typeof record.sessionId === 'string' && typeof record.projectHash === 'string';

/** Whether a file is one JSON document over many lines. One on a single line reads as a log. */
export const isDocument = (path: string): boolean => /^\s*\{\s*\n/.test(decode(readHead(path, 64)));

/** The fields that open a log or a document, which can be read when the rest is torn. */
export function headerOf(path: string): Fields {
  if (!isFile(path)) return {};
  const head = decode(readHead(path, HEAD_BYTES)).trimStart();
  const opening = fields(
    parseJson(head.split('\n', 1)[0] ?? '') ?? parseJson(`${head.split(/,\s*"messages"\s*:/, 1)[0]}}`),
  );
  // A tool that reorders keys can put the messages ahead of the id.
  const comesLater = opening.lastUpdated || /^\{\s*"messages":\s*\[/.test(head);
  return comesLater && !opening.sessionId ? readSideJson(path) : opening;
}

function idOf(path: string): string | null {
  try {
    return string(headerOf(path).sessionId);
  } catch {
    // Reading the session reports the cause.
    return null;
  }
}

/** Resuming a `.json` chat copies it to a `.jsonl` of the same name, which goes on from there. */
const isSuperseded = (path: string): boolean => path.endsWith('.json') && !!statOf(`${path}l`)?.size;

/** The chat files of one session, oldest first. Older clients start a new one whenever they compress the history. */
export function chatFilesOf(path: string): string[] {
  const folder = dirname(path);
  if (basename(folder) !== 'chats' || !CHAT_NAME.test(basename(path))) return [path];
  const shortId = path.slice(path.lastIndexOf('-'), path.lastIndexOf('.'));
  const alike = readdirSync(folder).filter((name) => name.includes(shortId) && CHAT_NAME.test(name));
  const id = alike.length > 1 && idOf(path);
  const same = alike.map((name) => join(folder, name)).filter((each) => id && idOf(each) === id && !isSuperseded(each));
  const start = (each: string): string => `${string(headerOf(each).startTime)} ${each}`;
  return same.length ? same.sort((a, b) => (start(a) < start(b) ? -1 : 1)) : [path];
}

const chatsOf = (project: string, onUnreadable?: OnUnreadable): string[] =>
  entriesOf(join(project, 'chats'), onUnreadable).filter(
    (path) => CHAT_NAME.test(basename(path)) && chatFilesOf(path)[0] === path,
  );

export const mainFilesIn = (root: string, onUnreadable?: OnUnreadable): string[] =>
  entriesOf(root, onUnreadable).flatMap((project) => chatsOf(project, onUnreadable));

export function indexedBy(path: string): string[] {
  if (basename(path) === '.project_root') return chatsOf(dirname(path));
  return basename(path) === 'projects.json' ? mainFilesIn(join(path, '..', 'tmp')) : [];
}

/** Sub-agents are in a folder named for their parent, which may be a sub-agent itself. */
export function agentFilesOf(main: string): string[] {
  const files = new Set([main]);
  for (const parent of files) {
    const id = idOf(parent)?.replace(/[^\w-]/g, '_');
    for (const path of id ? filesBelow(join(dirname(main), id)) : []) if (/\.jsonl?$/.test(path)) files.add(path);
  }
  return [...files].slice(1);
}

/** The file that names a chat's project: the project's own marker, or else the list of all projects. */
export function projectFileOf(main: string): string | null {
  if (basename(dirname(main)) !== 'chats') return null;
  const marker = join(main, '..', '..', '.project_root');
  return statOf(marker) ? marker : join(marker, '..', '..', '..', 'projects.json');
}

export const filesOf = (main: string): string[] =>
  [chatFilesOf(main), agentFilesOf(main), projectFileOf(main) ?? []].flat();

/** The session that a sub-agent's file is part of, while both are in their places. */
function parentOf(path: string): string | undefined {
  const chats = dirname(dirname(path));
  if (basename(chats) !== 'chats') return undefined;
  return entriesOf(chats).find((each) => CHAT_NAME.test(basename(each)) && agentFilesOf(each).includes(path));
}

const isReply = (record: Fields): boolean => record.type === 'gemini' && typeof record.id === 'string';

export function recognise(path: string): string | null {
  const isChat =
    isHeader(headerOf(path)) ||
    (!isDocument(path) && findEarlyRecord(path, (record) => isHeader(record) || isReply(record)));
  return isChat ? (chatFilesOf(parentOf(path) ?? path)[0] ?? path) : null;
}
