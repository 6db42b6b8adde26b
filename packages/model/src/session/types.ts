/** The session model. `schema.ts` checks the same shapes at run time and documents each field. */

import type { ShellAction } from './actions.ts';

export const FORMAT_VERSION = 1;

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type JsonObject = { [key: string]: Json };

export interface EventBase {
  id: string;
  /** 1-based position on the main thread, with a path for nested events: `12.3`. */
  step: string;
  time: string | null;
  /** Set where the time was not recorded and is that of a neighbour. */
  timeInferred?: true;
  /** Equal for a step and its copies in other sessions. Set where a fork does not keep ids and times. */
  copyKey?: number;
}

export interface Prompt extends EventBase {
  type: 'prompt';
  text: string;
  images: string[];
  midTurn: boolean;
  /** Set on a brief with which another agent started the session. */
  delegated?: true;
}

export interface Reply extends EventBase {
  type: 'reply';
  text: string;
}

export interface Thinking extends EventBase {
  type: 'thinking';
  text: string;
}

export interface Command extends EventBase {
  type: 'command';
  kind: 'slash' | 'shell';
  text: string;
  images: string[];
  output: string | null;
  actions?: ShellAction[];
  edits?: FileEdit[];
}

export interface Compaction extends EventBase {
  type: 'compaction';
  summary: string | null;
  tokensBefore: number | null;
  tokensAfter: number | null;
}

export interface Notice extends EventBase {
  type: 'notice';
  /** `automated` is a message that the assistant was given by a client, hook, automation or other agent. */
  kind: 'interrupt' | 'apiError' | 'gap' | 'info' | 'automated' | 'leftOut';
  text: string;
  detail: string | null;
  /** Set on an `automated` message from a hook or a schedule, whose answer is not for the user. */
  unprompted?: true;
  /** What a `leftOut` notice stands for: the steps from its own to `lastStep`, and the turns that they opened. */
  span?: { lastStep: string; turns: number };
}

export interface Abandoned extends EventBase {
  type: 'abandoned';
  events: SessionEvent[];
}

/** A sub-agent that no recorded call started. */
export interface Subagent extends EventBase {
  type: 'subagent';
  task: string;
  brief: string;
  events: SessionEvent[];
}

export interface Hunk {
  /** Null where the record does not say where in the file the change was made. */
  oldStart: number | null;
  newStart: number | null;
  /** Lines joined by newlines, each opening with a space, `+` or `-`. */
  diff: string;
}

/** How a shell command's edit is known: the command spells it out, the client recorded its diff, or only the file is named. */
export type KnownBy = 'command' | 'diff' | 'name';

export interface FileEdit {
  path: string;
  /** `write` sets the whole content of a file whose earlier state was not recorded. */
  action: 'create' | 'modify' | 'write' | 'delete';
  hunks: Hunk[];
  /** Set on every edit of a shell command. */
  knownBy?: KnownBy;
  /** The file that was moved or copied here. */
  from?: string;
  /** The command may have left the file as it was. */
  unconfirmed?: true;
}

/** Replaces `removed` lines, from the 0-based `line`, with the whole lines of `text`. */
export interface Splice {
  line: number;
  removed: number;
  text: string;
}

/** A symbol, so that bytes which cannot be masked are never written to an export. */
export const EXACT_BYTES = Symbol('exact bytes');

/** A whole file after one step, as its difference from the version before. The first is the base, and has no step. */
export interface FileVersion {
  step: string | null;
  state: 'known' | 'unknown' | 'absent';
  splice: Splice;
  /** The text may differ from the file in its encoding, byte-order mark or line endings. */
  inexact?: true;
  /** For an inexact base, the file itself, where the assistant kept a backup. */
  [EXACT_BYTES]?: Uint8Array;
}

/** What the session did to one file. */
export interface FileChange {
  path: string;
  status: 'created' | 'modified' | 'written' | 'deleted';
  basis: 'net' | 'edits';
  added: number;
  removed: number;
  steps: string[];
  removedAt: string | null;
  /** Where shell commands changed it, how the least known of those edits is known. */
  knownBy?: KnownBy;
  /** The command that left it with content that is not known. */
  unknownAfter?: string;
  changedOutside: boolean;
  unconfirmed: boolean;
  masked: boolean;
  trimmed: boolean;
  hunks: (Hunk & { steps: string[] })[];
  versions: FileVersion[] | null;
}

export interface Todo {
  text: string;
  status: 'pending' | 'active' | 'done';
}

export interface Question {
  text: string;
  options: { label: string; description: string }[];
  answer: string | null;
}

export interface Link {
  title: string;
  url: string;
}

export type ToolDetail =
  | {
      kind: 'shell';
      command: string;
      description: string | null;
      exitCode: number | null;
      actions?: ShellAction[];
      /** What it did to files, even if the call then failed. Empty where it wrote only scratch files, or may not have written. */
      edits?: FileEdit[];
    }
  | { kind: 'read'; path: string; startLine: number | null }
  | { kind: 'edit'; edits: FileEdit[] }
  | { kind: 'search'; pattern: string; hits: number | null }
  | { kind: 'web'; target: string; links: Link[] }
  | { kind: 'agent'; task: string; brief: string; events: SessionEvent[] }
  | { kind: 'todo'; todos: Todo[]; changed: number | null }
  | { kind: 'plan'; plan: string }
  | { kind: 'question'; questions: Question[] }
  | { kind: 'mcp' | 'other' };

export type Outcome = 'ok' | 'failed' | 'rejected' | 'unknown';

export interface ToolBase extends EventBase {
  type: 'tool';
  name: string;
  input: JsonObject;
  output: string | null;
  /** Says how `output` falls short of what the tool returned. */
  outputNote: string | null;
  images: string[];
  outcome: Outcome;
  durationMs: number | null;
}

export type ToolCall = ToolBase & ToolDetail;
export type ToolKind = ToolCall['kind'];
export type ToolOf<Kind extends ToolKind> = ToolCall & { kind: Kind };

export type SessionEvent = Prompt | Reply | Thinking | ToolCall | Command | Compaction | Notice | Abandoned | Subagent;

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** One API request. */
export interface Usage extends Tokens {
  id: string;
  model: string | null;
  step: string | null;
  agent: string | null;
  time: string | null;
  cacheWrite1h: number;
  webSearches: number;
  fast: boolean;
  /** Set where its input tokens were not recorded, and are at most its share of a total. */
  inputInferred?: true;
  /** Set where the assistant records the git branch with each request. */
  branch?: string;
  costUsd: number | null;
  uncachedCostUsd: number | null;
}

export interface Image {
  id: string;
  mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
  data: string;
}

export interface MaskCounts {
  secrets: number;
  emails: number;
  homes: number;
  logins: number;
}

/** A reader's remark on one event. A reply names the comment that opened its thread. */
export interface Comment {
  id: string;
  event: string;
  step: string;
  replyTo: string | null;
  author: string;
  time: string;
  text: string;
}

export interface SessionHeader {
  version: typeof FORMAT_VERSION;
  id: string;
  source: string;
  assistant: string;
  title: string;
  project: string | null;
  /** A git remote's URL or another machine's name. `machineOf` tells which. */
  remote: string | null;
  branch: string | null;
  /** The commit that was checked out at the start, where that is recorded. */
  startCommit?: string;
  startedAt: string | null;
  updatedAt: string | null;
  forkOf: string | null;
  models: string[];
  usageIsPartial: boolean;
  reportedCostUsd: number | null;
  masked: MaskCounts | null;
  notes: string[];
  warnings: string[];
  leftOut: string[];
  comments: Comment[];
}

export interface Session extends SessionHeader {
  events: SessionEvent[];
  changes: FileChange[];
  usage: Usage[];
  images: Image[];
}

export interface Stats {
  prompts: number;
  toolCalls: number;
  toolErrors: number;
  tokens: Tokens | null;
  costUsd: number | null;
  costBasis: 'prices' | 'client' | null;
  lowerBound: boolean;
  pricedCostUsd: number | null;
  unpricedModels: string[];
  models: string[];
  activeMs: number | null;
  elapsedMs: number | null;
}
