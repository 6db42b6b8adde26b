import type { TurnSummary } from './turn-summary.ts';

export const KINDS = ['prompt', 'title', 'reply', 'command', 'edit', 'thinking', 'tool', 'note'] as const;
export type Kind = (typeof KINDS)[number];

/** Who searches. A model's search sees only masked text, so that it cannot tell whether it has guessed a secret. */
export type Searcher = 'owner' | 'model';

/** One step, as it is indexed and stored. */
export interface Document {
  step: string;
  time: string | null;
  kind: Kind;
  /** Part of a migrated copy that its original has too. */
  isCopied: boolean;
  /** Identifies the step, and is the same in a fork that repeats it. A title has that of the first step. */
  identity?: number;
  inFork?: boolean;
  /** The reply that its turn ended on, or the subject of a commit. */
  isResult?: true;
  /** Set on the first document of a turn, and of a segment. */
  turn?: TurnSummary;
  texts: [said: string, output: string];
  /** The texts with their secrets masked, where they had any. */
  masked?: [said: string, output: string];
}

/** The talk is what was asked and concluded. All else is the work, which has most of the text. */
export const isTalk = ({ kind, isResult }: Document): boolean => kind === 'prompt' || kind === 'title' || !!isResult;

export const textsFor = (searcher: Searcher, { texts, masked = texts }: Document): Document['texts'] =>
  searcher === 'model' ? masked : texts;

/** Opens every MCP reply that quotes a session. */
export const RECALL_MARK = 'Quoted history from vibe-replay';
