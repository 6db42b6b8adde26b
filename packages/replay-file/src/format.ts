import type {
  FileChange,
  FileSummary,
  Image,
  Insights,
  SessionEvent,
  SessionHeader,
  Stats,
  StoredOverview,
  Unapplied,
  Usage,
} from '@vibe-replay/model';
import type { ReviewEntry } from './review.ts';

/** The newest version of the replay file, which only one with repeats or shared parts needs. docs/formats.md describes the layout. */
export const REPLAY_VERSION = 2;

/** The names of the page's own `meta` elements. The first opens every replay, and is how one is recognised. */
export const META = {
  version: 'vibe-replay',
  lock: 'vibe-replay-lock',
  comments: 'vibe-replay-comments',
  review: 'vibe-replay-review',
} as const;

/** They stand within this many bytes of the start. */
export const HEAD_BYTES = 4096;

export const metaIn = (html: string, name: string): string | null =>
  new RegExp(`<meta name="${name}" content="([^"]*)"`).exec(html.slice(0, HEAD_BYTES))?.[1] ?? null;

/** A browser that saves a page may put a comment first, or leave out the doctype. */
export const opensReplay = (html: string): boolean =>
  /^\s*<(?:!doctype html|!--|html)/i.test(html) && metaIn(html, META.version) !== null;

/** Closes a replay, so that a page can tell that it is whole. */
export const END_ID = 'end';

/** Contents are base64. */
export type Part = [name: string, content: () => Promise<string>];
export type PartSource = (name: string) => Promise<string>;

/** A part is an inert element that holds base64. */
export const PART_OPEN = '<script type="application/octet-stream" data-part="';
export const PART_CLOSE = '</script>';

export interface SessionEntry {
  header: SessionHeader;
  stats: Stats;
  overview: StoredOverview;
  /** How many events each chunk holds. Events are stored flat, in reading order, nested ones included. */
  chunks: number[];
  usageChunks: number;
  /** How many files were changed. */
  files: number;
  /** Set where there are too many for each to have a part of its own. */
  filesPerPart?: number;
  images: Omit<Image, 'data'>[];
}

export interface Manifest {
  version: 1 | typeof REPLAY_VERSION;
  sessions: SessionEntry[];
  /** The languages whose grammars are in the file. */
  grammars: string[];
  /** Set in a review, which may have no session. */
  review?: ReviewEntry;
}

/** One letter for each event: all that the viewer needs to lay out and mark it before its chunk is read. */
export const MARKS = {
  prompt: 'p',
  reply: 'a',
  thinking: 't',
  read: 'r',
  search: 's',
  edit: 'e',
  call: 'c',
  failed: 'f',
  stopped: 'x',
  compaction: 'm',
  command: 'k',
  abandoned: 'b',
  other: 'o',
} as const;

export type Mark = (typeof MARKS)[keyof typeof MARKS];

/** What a folded sub-agent or abandoned branch says about its contents. */
export interface Fold {
  steps: number;
  calls: number;
  costUsd: number | null;
}

/** Columns with one entry for each stored event. */
export interface StepIndex {
  steps: string[];
  marks: string;
  /** Tenths of a second since the event before, capped for playback. */
  pauses: number[];
  folds: Record<string, Fold>;
  /** The counts, in words, at each step that ran tests. */
  tests: Record<string, string>;
}

/** The gzipped JSON parts of one session, by kind. */
export interface SessionParts {
  events: SessionEvent[];
  index: StepIndex;
  /** The changed files, in the order of their `change` parts. */
  files: { changed: FileSummary[]; unapplied: Unapplied[] };
  /** A list where files share a part. */
  change: FileChange | FileChange[];
  insights: Insights;
  usage: Usage[];
}

export const partName = {
  manifest: 'manifest',
  of: (session: number, kind: keyof SessionParts, chunk = 0): string => `${session}/${kind}/${chunk}`,
  /** Images are already compressed, and are stored as they came. */
  image: (session: number, id: string): string => `${session}/image/${id}`,
  grammar: (language: string): string => `grammar/${language}`,
};
