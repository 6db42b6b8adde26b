import { lstatSync, readFileSync } from 'node:fs';
import { fields, records, type SessionEvent, string, strings, whole } from '@vibe-replay/model';
import { MAX_LINE_BYTES } from '@vibe-replay/platform';
import { type Description, toDescription } from '../../kit/source.ts';
import type { AgentThread } from '../../kit/subagents.ts';
import type { MessageContext } from './agent/messages.ts';

export const IDENTITY = { source: 'cursor', assistant: 'Cursor' };

const LAYERS = ['editor', 'workspace', 'store', 'transcript'] as const;

/** One layer's record of a chat. The layers are merged by id. */
export interface Chat extends Description {
  /** In order of fullness. `workspace` is a chat from before the editor kept them all in one database. */
  layer: (typeof LAYERS)[number];
  path: string;
  /** For a chat that shares its database: what changes when it does. */
  revision?: string;
  /** The title was recorded, not cut from a prompt. */
  named?: boolean;
  /** The project was inferred rather than recorded. */
  guessed?: boolean;
  /** Sub-agents, which are stored as chats but are not listed as such. */
  children?: string[];
  /** The chat belongs to a sub-agent. */
  isChild?: boolean;
  /** Another chat of the same database shows all of it. */
  isNested?: boolean;
  /** For a store: those of its sub-agents, at any depth. */
  subagents?: { id: string; path: string }[];
  isSideChat?: boolean;
  /** Its side chats were archived as part of it, and so are shown inside it. */
  holdsSideChats?: boolean;
  /** The chat that it branched from, and how many of its first turns are also there. */
  forkOf?: string;
  copiedTurns?: number;
  /** Another record in the same layer has all of its turns, and more. */
  isLesser?: boolean;
  /** It has no readable message, and is a session only if another layer has the chat. */
  isHollow?: boolean;
}

export const byFullness = (a: Chat, b: Chat): number =>
  LAYERS.indexOf(a.layer) - LAYERS.indexOf(b.layer) || Number(!!a.isLesser) - Number(!!b.isLesser);

/** Checks chats that come from the cache. Null if it has none under that stamp. */
export function toChats(value: unknown): Chat[] | null {
  if (!Array.isArray(value)) return null;
  return value.flatMap((item) => {
    const { layer, path, revision, named, guessed, children, isChild, isHollow } = fields(item);
    const { isNested, subagents, isSideChat, forkOf, copiedTurns } = fields(item);
    const [description, known] = [toDescription(item), LAYERS.find((each) => each === layer)];
    if (!description || !known) return [];
    const ids = strings(children);
    // A spread that adds fields is many times slower, and every listing comes through here.
    return Object.assign(description, {
      layer: known,
      path: String(path),
      revision: string(revision) ?? undefined,
      named: !!named,
      guessed: !!guessed,
      children: ids,
      isChild: !!isChild,
      isHollow: !!isHollow,
      isNested: !!isNested,
      subagents: records(subagents).map((each) => ({ id: String(each.id), path: String(each.path) })),
      isSideChat: !!isSideChat,
      forkOf: string(forkOf) ?? undefined,
      copiedTurns: whole(copiedTurns) ?? 0,
    });
  });
}

/** What reading a chat has drawn on, beyond its layers. */
export interface Used {
  files: Set<string>;
  /** The ids of the chat and of its sub-agents. */
  chatIds: Set<string>;
  /** Rows of the editor's database. */
  keys: Set<string>;
}

export interface ChatReading extends MessageContext {
  used?: Used;
}

export interface Conversation {
  events: SessionEvent[];
  threads: AgentThread[];
  /** The ids of its side chats, which are sessions of their own. */
  sideChats?: string[];
  title: string;
  branch: string | null;
  startedAt: string | null;
}

/** Embeds a picture that Cursor keeps as a file. The caller builds `path` inside Cursor's own folder. */
export function addImageFile(path: string | null, { builder, used }: Pick<ChatReading, 'builder' | 'used'>): string[] {
  const stat = path ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
  if (path && stat?.isFile() && stat.size <= MAX_LINE_BYTES) {
    used?.files.add(path);
    return builder.addImage(readFileSync(path, 'base64'));
  }
  builder.note('An attached image is no longer in Cursor’s folder.');
  return [];
}
