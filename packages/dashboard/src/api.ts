// What the server answers, and the page reads.
import type { Digest, Excerpt, Kind, Lesson, TurnLines, UsageReport } from '@vibe-replay/history';
import type { Comment } from '@vibe-replay/model';
import type { Omission } from '@vibe-replay/privacy';
import type { Manifest } from '@vibe-replay/replay-file';

/**
 * The same names in the page's address and in a request. `day` keeps the sessions that Usage counts for that day, and
 * `counted` those that it counts in one row of a table, as `model:NAME`. With no name it is the row of the unrecorded.
 */
export const FILTERS = ['project', 'source', 'topic', 'since', 'until', 'file', 'day', 'counted'] as const;
export type FilterName = (typeof FILTERS)[number];

export const TABLES = ['project', 'model', 'branch', 'source'] as const;
export type Table = (typeof TABLES)[number];

export const PERIODS = ['day', 'week', 'month'] as const;
export type Period = (typeof PERIODS)[number];

export interface Failure {
  error: string;
  /** The parameter at fault. */
  field?: string;
}

/** Sent on the event stream at once, and whenever it changes. */
export interface Status {
  /** Changes when the history does, or the one session that was asked about. Null if that session is gone. */
  revision: string | null;
  /** Set until the first index is done. `share` is from 0 to 1. */
  indexing: { label: string; share: number } | null;
}

export interface Choices {
  projects: { path: string; sessions: number }[];
  sources: { name: string; assistant: string }[];
  topics: string[];
  /** The folders that were searched. */
  places: string[];
  /** What could not be read. */
  notices: string[];
}

export interface Match extends TurnLines {
  step: string | null;
  kind: Kind;
  excerpt: Excerpt;
}

/** A session in a list, or a prompt that survives only in an input history. */
export interface Entry {
  /** Null for such a prompt. */
  session: { key: string; title: string; marks: string[]; resume: string } | null;
  project: string | null;
  assistant: string;
  updatedAt: string | null;
  /** Missing until the session has been read. */
  digest?: Pick<Digest, 'branch' | 'steps' | 'topics' | 'quality' | 'glance'>;
  matches: Match[];
}

export interface Listed {
  entries: Entry[];
  /** How many sessions pass the filters, and how many of those come before `entries`. */
  total: number;
  offset: number;
  page: number;
}

export interface Found {
  entries: Entry[];
  hasMore: boolean;
  /** Words of the query that no hit has. */
  missing: string[];
}

export interface Usage {
  days: UsageReport;
  periods: UsageReport & { by: Period };
  projects: UsageReport;
  models: UsageReport;
  branches: UsageReport;
  sources: UsageReport;
}

export interface ShownLesson extends Omit<Lesson, 'examples'> {
  /** `session` is a key. */
  examples: (Omit<Lesson['examples'][0], 'listing'> & { session: string; title: string })[];
}

export interface Opened {
  revision: string;
  manifest: Manifest;
}

/** What the reader chose in the Share panel. It holds secrets, so it goes in the body of a request for an export. */
export interface Edits {
  literals: string[];
  title: string;
  /** As typed. Empty for all of them. */
  steps: string;
  omit: Omission[];
  droppedSteps: string[];
  droppedImages: string[];
  comments: Comment[];
}
