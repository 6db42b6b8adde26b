import { basename, dirname, join } from 'node:path';
import { type Fields, fields, isoTime, records, string, UserError } from '@vibe-replay/model';
import {
  decode,
  entriesOf,
  MAX_LINE_BYTES,
  type OnUnreadable,
  readHead,
  readSideJson,
  stampOf,
  statOf,
} from '@vibe-replay/platform';
import type { Identity, Listing } from '../../kit/source.ts';
import { asText } from '../../kit/values.ts';
import type { Survey } from './database.ts';
import { ownerOf } from './locate.ts';
import { describe, type Family, familiesOf, type Item, infoOf, type Message, OPENING_MESSAGES } from './records.ts';
import { fromVersion2 } from './version-2.ts';

const HEAD_BYTES = 4096;

const jsonFilesIn = (folder: string, onUnreadable?: OnUnreadable): string[] =>
  entriesOf(folder, onUnreadable).filter((path) => path.endsWith('.json'));

const idOf = (file: string): string => basename(file, '.json');

function itemOf(id: string, data: Fields): Item {
  return { id, time: isoTime(fields(data.time).created), data: Object.keys(data).length ? data : null };
}

const itemIn = (file: string): Item => itemOf(idOf(file), readSideJson(file));

function listingOf(
  identity: Identity,
  family: Family,
  messagesOf: (id: string, limit?: number) => Message[],
  path: string,
  files = (): string[] => [path],
): Listing {
  return {
    ...describe(family[0], () => messagesOf(family[0].id, OPENING_MESSAGES)),
    ...identity,
    path,
    stamp: () => files().map(stampOf).join(' '),
    parts: async () => files().map((file) => ({ path: file })),
    load: async () => (await import('./read.ts')).readSession(identity, family, messagesOf),
  };
}

/** The store before SQLite: `session/<project>/<id>.json`, `message/<session>/<id>.json` and `part/<message>/<id>.json`. */
export function sessionsInStorage(
  root: string,
  identity: Identity,
  isWanted: (family: Family) => boolean,
  onUnreadable?: OnUnreadable,
): Listing[] {
  const sessionFiles = new Map(
    entriesOf(join(root, 'session'), onUnreadable)
      .flatMap((project) => jsonFilesIn(project, onUnreadable))
      .map((file) => [idOf(file), file]),
  );
  const messageFiles = (id: string): string[] => jsonFilesIn(join(root, 'message', id));
  const partFiles = (id: string): string[] => jsonFilesIn(join(root, 'part', id));
  const messagesOf = (id: string, limit?: number): Message[] =>
    messageFiles(id)
      .map(itemIn)
      .sort((a, b) => (a.time ?? '').localeCompare(b.time ?? ''))
      .slice(0, limit)
      .map((message) => ({ ...message, parts: partFiles(message.id).map(itemIn) }));
  const filesOf = ({ id }: { id: string }): string[] =>
    [sessionFiles.get(id) ?? [], ...messageFiles(id).map((file) => [file, ...partFiles(idOf(file))])].flat();

  const ids = entriesOf(join(root, 'message'), onUnreadable).map((folder) => basename(folder));
  const infos = ids.map((id) => infoOf(id, readSideJson(sessionFiles.get(id) ?? '')));
  return familiesOf(infos)
    .filter(isWanted)
    .flatMap((family) => {
      const [first] = messageFiles(family[0].id);
      if (!first) return [];
      const main = sessionFiles.get(family[0].id) ?? first;
      return listingOf(identity, family, messagesOf, main, () => family.flatMap(filesOf));
    });
}

function exportedMessage({ info, parts }: Fields, index: number): Message {
  const id = string(fields(info).id) ?? `message${index + 1}`;
  const items = records(parts).map((part, place) => itemOf(string(part.id) ?? `${id}:${place + 1}`, part));
  return { ...itemOf(id, fields(info)), parts: items };
}

/** What `opencode export` prints: the same objects in one file. */
function surveyExport(path: string, { info, messages }: Fields, identity: Identity): Survey {
  const head = infoOf(asText(fields(info).id), fields(info));
  const stored = records(messages);
  const all = fields(info).location
    ? fromVersion2(stored.map((message, index) => itemOf(string(message.id) ?? `message${index + 1}`, message)))
    : stored.map(exportedMessage);
  const listing = listingOf(identity, [head], () => all, path);
  return { owner: ownerOf(path, [head]), listings: [listing], problem: null };
}

const EXPORT_OPENING = /^\s*\{\s*"info":\s*\{\s*"id":\s*"ses_/;

const isSession = ({ id, time }: Fields): boolean => !!string(id)?.startsWith('ses_') && 'created' in fields(time);

/** The session that a JSON file is part of, or null if it is of another kind. */
export function surveyFile(path: string, identity: Identity): Survey | null {
  const head = decode(readHead(path, HEAD_BYTES));
  if (!/^\s*\{/.test(head) || !/"(?:ses_|sessionID")/.test(head) || (statOf(path)?.size ?? 0) > MAX_LINE_BYTES)
    return null;
  const data = readSideJson(path);
  if (isSession(fields(data.info)) && Array.isArray(data.messages)) return surveyExport(path, data, identity);
  if (!data.info && EXPORT_OPENING.test(head))
    throw new UserError(`${path} is damaged: it is not valid JSON, and may have been cut short. Export it again.`);
  const id = (data.id && (data.role || data.messageID) && data.sessionID) || (isSession(data) && data.id);
  if (typeof id !== 'string') return null;
  const root = dirname(dirname(dirname(path)));
  const listings = sessionsInStorage(root, identity, (family) => family.some((info) => info.id === id));
  if (listings.length) return { owner: ownerOf(path, []), listings, problem: null };
  throw new UserError(
    `${path} is one of the many files of a session of ${identity.assistant}, and the others are not beside it.\n` +
      'Give the path that it has in the "storage" folder.',
  );
}
