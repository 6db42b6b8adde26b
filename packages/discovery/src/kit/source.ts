import { fields, type Session, string } from '@vibe-replay/model';
import type { Host, OnUnreadable } from '@vibe-replay/platform';
import type { Cache } from '../listing/cache.ts';
import type { AiShare, CallerFinder, LooseFiles, OwnFiles, Restorer, Settings, Writer } from './abilities.ts';

/** Which assistant a session is of. */
export type Identity = Pick<Session, 'source' | 'assistant'>;

/** What is known of a session without reading all of it. */
export interface Description {
  id: string;
  title: string;
  project: string | null;
  /** The machine or container that the project is on. */
  remote?: string | null;
  updatedAt: string | null;
  /** Set on a copy that was migrated or installed: the id of its original, or empty where that was not recorded. */
  copyOf?: string | null;
  /** Set on a sub-agent: the session that shows it. Only where that one is missing is it listed itself. */
  parentId?: string | null;
}

/** Checks a description that comes from the cache. */
export function toDescription(value: unknown): Description | null {
  const { id, title, project, remote, updatedAt, copyOf, parentId } = fields(value);
  if (typeof id !== 'string' || typeof title !== 'string') return null;
  return {
    id,
    title,
    project: string(project),
    remote: string(remote),
    updatedAt: string(updatedAt),
    copyOf: string(copyOf),
    parentId: string(parentId) ?? undefined,
  };
}

export interface Progress {
  /** Starts a piece of work whose size is in any one unit. */
  start(label: string, total: number, kind?: 'indexing'): void;
  advance(amount: number): void;
}

/** A file that a session is read from. */
export interface Part {
  path: string;
  /** Stands in for the file with this session's share of it: for a database, one that holds only its rows. */
  excerpt?: Uint8Array;
}

export interface Listing extends Description, Identity {
  /** The file that holds it. */
  path: string;
  /** Every file that has a record of it, where there are several. */
  paths?: string[];
  /** The sub-agents that it shows, where each has a file that would be a session by itself. */
  agentIds?: string[];
  /** Whether the file's sessions make one work, as a replay's do, rather than a collection to choose from. */
  bundled?: boolean;
  /** Set for a replay from which something was left out. */
  isExcerpt?: boolean;
  /** The `--root` under which it was found, without which a command would not find it. */
  root?: string;
  /** It is read from an archive, because its assistant no longer has it, or because that copy was named. */
  archived?: true;
  /** For an archived session: the machine that it came from, unless that is this one. */
  host?: string;
  /** For a session under a root: the lesser copy that this machine's assistant has. */
  live?: Listing;
  /** For a session under a root: its sub-agents that this machine's assistant has without it. */
  liveAgents?: Listing[];
  /** Lesser copies of it among its assistant's files. */
  twins?: Listing[];
  /** For a conversation that is called `ID@TAG` because another has its id: itself, under the id that was recorded. */
  original?: Listing;
  /** Set where it was chosen for some commits: the steps of its main thread that may be shared. */
  scope?(session: Session): Set<string>;
  /** What `Source.reopen` needs beside the parts, as JSON. Archives keep it for good. */
  memo?(): unknown;
  /** Changes whenever this session does, and not when another in the same file does. */
  stamp(): string;
  /** All that reading it again needs. Copied elsewhere with their folders, these files give the same session. */
  parts(): Promise<Part[]>;
  load(progress: Progress): Promise<Session>;
}

/** Names a session, whichever copy of it this is. */
export const sessionKey = ({ source, id }: Listing): string => `${source}:${id}`;

export interface Place {
  path: string;
  exists: boolean;
  sessions: number;
}

export interface Skipped {
  path: string;
  reason: string;
  /** Whether sessions may be missing from the list because of it. */
  failed: boolean;
}

/** Notes in `skipped` each path that it is told of, as one that may have held sessions. */
export const noteFailures =
  (skipped: Skipped[]): OnUnreadable =>
  (path, reason) =>
    void skipped.push({ path, reason, failed: true });

export interface Found {
  listings: Listing[];
  places: Place[];
  skipped: Skipped[];
}

export interface SearchContext {
  host: Host;
  cache: Cache;
  progress: Progress;
  /** Only sessions whose id starts with this are wanted. */
  idPrefix: string;
  /** Corrects the project of a session whose files have moved, before its commands are followed from there. */
  place?(session: Session): Session;
}

/** A prompt from an assistant's input history, which outlives its sessions. */
export interface LoosePrompt extends Identity {
  /** The history's file. */
  path: string;
  text: string;
  sessionId: string | null;
  project: string | null;
  updatedAt: string | null;
}

/** A kind of file that holds sessions. */
export interface Reader {
  /** The sessions in a file, or null if its content is not of this kind. */
  open(path: string, context: SearchContext): Promise<Listing[] | null>;
}

/** A session whose parts have been copied elsewhere. */
export interface Moved {
  description: Description;
  /** What the listing's `memo` gave. */
  memo: unknown;
  /** Where a file is now. */
  mirrored(path: string): string;
}

/** An assistant: a reader that also knows where its files are kept. Members that need much code import it when called. */
export interface Source extends Reader {
  name: string;
  assistant: string;
  aliases: string[];
  /** How to point at files that are kept elsewhere. */
  hint: string;
  /** The arguments of the assistant's own command that continues a session, if it has one. */
  resume?(listing: Listing): string[] | null;
  promptHistory?(host: Host, cache: Cache): Promise<LoosePrompt[]>;
  /** After how many days without a change to its main file the assistant deletes a session. Null if it never does. */
  retentionDays?(host: Host): number | null;
  /** Where it keeps more of its sessions' data than in the places that `find` reports. */
  sideFolders?(host: Host): string[];
  /** Reads a session from a copy of its parts, where opening the main file would not give all of it. */
  reopen?(moved: Moved, host: Host): Promise<Session>;
  /** What to tell a user whose sessions it will soon delete. Null if it keeps them long enough. */
  cleanupWarning?(host: Host): string | null;
  ownFiles?: OwnFiles;
  /** The variables that point it at a root, if that is a copy of its own folder alone and not of a home. */
  envForCopy?(root: string): Host['env'] | null;
  settings?(host: Host): Settings;
  /** Where it keeps plans, as Markdown files. */
  plansFolder?(host: Host): string;
  /** For an assistant whose sub-agents have files of their own, which it finds by their names and places. */
  looseFiles?(): Promise<LooseFiles>;
  /** Makes it a target of `export --install`. */
  writer?(host: Host): Promise<Writer>;
  restorer?(): Promise<Restorer>;
  /** A finder remembers earlier calls, so a server makes one and keeps it. */
  callerFinder?(host: Host): Promise<CallerFinder>;
  /** By commit hash. */
  aiShares?(host: Host, hashes: string[]): Promise<Map<string, AiShare>>;
  find(context: SearchContext): Promise<Found>;
}

export const NO_PROGRESS: Progress = { start() {}, advance() {} };

export const joinFinds = (all: Found[]): Found => ({
  listings: all.flatMap(({ listings }) => listings),
  places: all.flatMap(({ places }) => places),
  skipped: all.flatMap(({ skipped }) => skipped),
});

/** One assistant that has kept its sessions in two ways. */
export const joined = (first: Source, second: Source): Pick<Source, 'find' | 'open'> => ({
  find: async (context) => joinFinds([await first.find(context), await second.find(context)]),
  open: async (path, context) => (await first.open(path, context)) ?? second.open(path, context),
});
