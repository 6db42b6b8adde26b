import { type Fields, fields, grouped, isoTime, shortTitle, string } from '@vibe-replay/model';
import { originalIn } from '../../kit/conversation/marks.ts';
import type { Description } from '../../kit/source.ts';

/** A message or a part, from a row or a file. `data` is null where that is damaged. */
export interface Item {
  id: string;
  time: string | null;
  data: Fields | null;
}

export interface Message extends Item {
  parts: Item[];
}

export interface Info {
  id: string;
  parentId: string | null;
  directory: string | null;
  title: string;
  version: string;
  createdAt: string | null;
  updatedAt: string | null;
  /** Where the user has undone the session from. */
  revert: Fields;
  /** Only version 2 records a fork's original. */
  forkOf?: string;
  copyOf?: string;
  /** Whether it is read from the tables of version 2. */
  isVersion2?: true;
}

/** A session, and then those of its sub-agents. */
export type Family = [Info, ...Info[]];

export function infoOf(id: string, session: Fields): Info {
  const { parentID, directory, location, title, version, time, revert, fork, metadata } = session;
  return {
    id,
    parentId: string(parentID),
    directory: string(directory ?? fields(location).directory) || null,
    title: string(title)?.replace(/^(?:New|Child) session - \d{4}-\S+$/, '') ?? '',
    version: string(version) ?? '',
    createdAt: isoTime(fields(time).created),
    updatedAt: isoTime(fields(time).updated),
    revert: fields(revert),
    forkOf: string(fields(fork).sessionID) ?? undefined,
    copyOf: originalIn(metadata) ?? undefined,
  };
}

/** Every session is in one family. One whose parent is gone, or is its own descendant, heads its own. */
export function familiesOf(infos: Info[]): Family[] {
  const ids = new Set<string | null>(infos.map(({ id }) => id));
  const children = grouped(infos, ({ parentId }) => parentId);
  const waiting = new Set(infos);
  const families: Family[] = [];
  for (const head of [...infos.filter(({ parentId }) => !ids.has(parentId)), ...infos]) {
    if (!waiting.delete(head)) continue;
    const family: Family = [head];
    for (const { id } of family)
      for (const child of children.get(id) ?? []) if (waiting.delete(child)) family.push(child);
    families.push(family);
  }
  return families;
}

/** `opencode run` puts an argument that has spaces inside quotes. */
function unquoted(text: string): string {
  const inner = /^"([\s\S]*)"\n?$/.exec(text)?.[1];
  return inner?.includes(' ') && !/(?<!\\)"/.test(inner) ? inner.replaceAll('\\"', '"') : text;
}

export const partsOfType = ({ parts }: Message, type: string): Fields[] =>
  parts.flatMap(({ data }) => (data?.type === type ? [data] : []));

/** A message's own words, without what the client or a plugin added. */
export const textsOf = (message: Message): string[] =>
  partsOfType(message, 'text').flatMap(
    ({ text, synthetic, ignored }) => (!synthetic && !ignored && string(text)) || [],
  );

export const typedText = (message: Message): string => textsOf(message).map(unquoted).join('\n\n');

export const folderOf = (messages: Message[]): string | null =>
  messages.map(({ data }) => string(fields(data?.path).cwd)).find(Boolean) ?? null;

/** How many messages a listing reads of a session that has no title or folder of its own. */
export const OPENING_MESSAGES = 6;

export function describe({ id, title, directory, updatedAt, copyOf }: Info, opening: () => Message[]): Description {
  const messages = title && directory ? [] : opening();
  const request = messages.map((message) => (message.data?.role === 'user' ? typedText(message) : '')).find(Boolean);
  return {
    id,
    title: title || shortTitle(request ?? '') || 'Untitled session',
    project: directory ?? folderOf(messages),
    updatedAt: updatedAt ?? messages.at(-1)?.time ?? null,
    copyOf,
  };
}
