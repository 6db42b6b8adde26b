import type { Fields, Session } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import type { Description, Progress } from './source.ts';

/** Where an assistant keeps its sessions and settings. No output may replace a file there. */
export interface OwnFiles {
  /** Names of files and folders in the user's home. */
  inHome?: string[];
  /** Names of folders in the XDG config and data folders. */
  inXdg?: string[];
  /** Environment variables that name a folder. */
  variables?: string[];
  others?(host: Host): string[];
  /** Paths that give a file away wherever it is, as in a copied home or a project. They are matched with `/`. */
  patterns?: RegExp[];
}

/** How hooks are written in an assistant's settings. */
export interface HookSettings {
  path: string;
  /** Only events that follow a turn or a session: none of them waits for a verdict. */
  events: string[];
  /** The `version` that the file must state. */
  version?: number;
  /** Whether an event lists groups, each with `hooks` of its own. */
  isGrouped?: boolean;
  /** The `type` that a handler must state. */
  type?: string;
  hasTimeout?: boolean;
  /** Whether a command on Windows may be given to Git Bash or cmd, and not only to PowerShell. */
  usesAnyShell?: boolean;
  /** What the user should know once the hooks are installed. */
  notice?: string;
}

/** The settings of an assistant that vibe-replay can add itself to. */
export interface Settings {
  /** The assistant is taken to be installed if one of these exists. */
  signs: string[];
  hooks?: HookSettings;
  /** The file with its `mcpServers`, and one that is read in its place if it exists. */
  mcp?: { path: string; preferred?: string };
}

/** Reads an assistant's files by content alone, as when they were renamed and sub-agents moved away from their parents. */
export interface LooseFiles {
  recognises(path: string): boolean;
  /** For a sub-agent's file: its id, and that of the session or sub-agent that started it. */
  agentIn(path: string): { id: string; parent: string } | null;
  /** Null if the file holds no conversation. */
  describe(path: string): Description | null;
  /** The other files that are read with it, sub-agents aside. They need not exist. */
  sideFilesOf(path: string): string[];
  /** `agents` are the files of all its sub-agents, each after its parent. */
  read(path: string, agents: string[], progress: Progress): Session;
}

export interface Transcript {
  /** Each ends in a newline. */
  lines: string[];
  title: string;
  /** The time of its first message. */
  startedAt: string;
  /** How many messages lie behind the compaction boundary. */
  compacted: number;
  /** An estimate for all of its messages. */
  tokens: number;
}

/** Where a copy goes, and how it is continued from there. */
export interface Placement {
  path: string;
  /** The command line that continues it. */
  command: string;
  /** Whether the assistant has something else under this id, such as the same copy after it was continued. */
  isTaken(): boolean | Promise<boolean>;
  /** Writes the file, and whatever else makes the assistant find it. */
  write(): void;
}

/** Writes any session as one that this assistant resumes. `conversation/` builds the messages. */
export interface Writer {
  /** An id of this assistant's kind. No two assistants give the same one for a seed. */
  idFrom(seed: string): string;
  /** The same input gives the same bytes. */
  transcriptOf(session: Session, id: string, cwd: string, now: number): Transcript;
  placementOf(copy: Transcript & { id: string }, cwd: string, host: Host): Placement;
  /** What the user should know before running the command. */
  notices?: string[];
}

/** Where an archived session goes back to. */
export interface Destination {
  /** The folder to resume it from. */
  cwd: string;
  /** The main file. */
  path: string;
  /** The main file first, then its side files. */
  files: [from: string, to: string][];
  /** The command line that continues it. */
  command: string;
}

/** Knows where an assistant's archived sessions belong. */
export interface Restorer {
  /** Throws if the assistant could not resume a session with this id. */
  checkId(id: string): void;
  /** `main` is a copy of the main file among its side files. `cwd` is the folder that the user chose. */
  destinationOf(session: { id: string; project: string | null }, main: string, host: Host, cwd?: string): Destination;
}

/** Picks the session that made an MCP call from an assistant's own, newest first. `meta` is the call's `_meta`. */
export type CallerFinder = <Session extends { id: string; path: string; project: string | null }>(
  sessions: Session[],
  meta: Fields,
) => Promise<Session | undefined>;

/** An assistant's own count of a commit's added lines. It names no chat, so it can support a link but not make one. */
export interface AiShare {
  percent: number | null;
  composerLines: number | null;
  tabLines: number | null;
  humanLines: number | null;
}
