import type { MaskCounts } from '../session/types.ts';

export const REVIEW_VERSION = 1;

export const EVIDENCE = ['edit', 'shell', 'plan', 'commit'] as const;
/** `plan`: the line stood in a plan or brief. `commit`: the session only committed it. */
export type Evidence = (typeof EVIDENCE)[number];

/** Added lines with one origin, numbered as at the head. The origin's fields are null where no session is known. */
export interface LineRange {
  from: number;
  to: number;
  /** The commit that added them. */
  commit: string | null;
  sessionId: string | null;
  step: string | null;
  evidence: Evidence | null;
}

export interface ReviewHunk {
  oldStart: number;
  newStart: number;
  /** Lines joined by newlines, each opening with a space, `+` or `-`, or `\` for a missing final newline. */
  diff: string;
}

export const FILE_STATUSES = ['added', 'modified', 'deleted', 'renamed'] as const;

/** One file of git's diff. */
export interface ReviewFile {
  /** From the repository's root. */
  path: string;
  /** Set after a rename. */
  oldPath: string | null;
  status: (typeof FILE_STATUSES)[number];
  /** Git's modes, such as `100755`. Null on the side where there is no file. */
  oldMode: string | null;
  mode: string | null;
  /** It has no hunks, and counts no lines. */
  binary: boolean;
  /** A lock file, or one that a program wrote. It starts folded, and does not count in the share that was traced. */
  generated: boolean;
  added: number;
  removed: number;
  /** Every added line is in exactly one, in order. */
  lines: LineRange[];
  hunks: ReviewHunk[];
}

export interface ReviewCommit {
  sha: string;
  subject: string;
  body: string;
  author: string;
  time: string;
  isMerge: boolean;
  /** The sessions that wrote some of it or made it. */
  sessionIds: string[];
}

/** What git says of a range, and where its lines came from. The sessions that it names travel beside it. */
export interface Review {
  version: typeof REVIEW_VERSION;
  title: string;
  /** As a person would name it: `main..discounts`. */
  range: string;
  /** Null where the range starts with the repository. */
  base: string | null;
  head: string;
  /** Oldest first. */
  commits: ReviewCommit[];
  files: ReviewFile[];
  /** Sentences for the reader: where sessions were looked for in vain, and what the diff lacks. */
  notes: string[];
  masked: MaskCounts | null;
}
