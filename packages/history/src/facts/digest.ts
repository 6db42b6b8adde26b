import {
  describeCheck,
  describeEditedSince,
  flatten,
  type Glance,
  glanceAt,
  liveEvents,
  overviewOf,
  rankChecks,
  type Session,
  shortened,
  wentWrong,
} from '@vibe-replay/model';
import { promptHash } from '../hash.ts';
import { type Quality, qualityOf } from './quality.ts';
import { topicsOf } from './topics.ts';

interface Line {
  step: string;
  text: string;
}

/** What lists and filters need to know of a session. Its title and quotations are masked as for a model. */
export interface Digest {
  title: string;
  startedAt: string | null;
  branch: string | null;
  models: string[];
  asked: string | null;
  outcome: string | null;
  glance: Glance;
  /** The first of the tasks, of the latest checks and of what is worth a look. */
  tasks: Line[];
  checks: Line[];
  attention: Line[];
  steps: number;
  prompts: number;
  replies: number;
  toolCalls: number;
  /** Characters in prompts and replies. */
  length: number;
  /** Fenced blocks in replies, and edits. */
  codeBlocks: number;
  edited: string[];
  /** Files that were read and not edited. */
  read: string[];
  topics: string[];
  quality: Quality;
  /** For telling which prompts of an input history still have a session. */
  promptHashes: number[];
}

const QUOTE_LENGTH = 600;
const MOST_TASKS = 30;
const MOST_ATTENTION = 10;

export function digestOf(session: Session, masked: Session): Digest {
  const { events, title } = masked;
  const { startedAt, branch, models } = session;
  const overview = overviewOf(masked);
  const textsOf = (type: 'prompt' | 'reply'): string[] =>
    events.flatMap((event) => (event.type === type ? event.text : []));
  const prompts = textsOf('prompt');
  const replies = textsOf('reply');
  const calls = liveEvents(session.events).filter((event) => event.type === 'tool' && !wentWrong(event));
  const edited = new Set(session.changes.map(({ path }) => path));
  return {
    title,
    startedAt,
    branch,
    models,
    asked: overview.asked && shortened(overview.asked.text, QUOTE_LENGTH),
    outcome: overview.outcome && shortened(overview.outcome.text, QUOTE_LENGTH),
    glance: glanceAt(overview),
    tasks: overview.tasks.slice(0, MOST_TASKS).map((task) => ({ step: task.step, text: task.title })),
    checks: rankChecks(overview.latestChecks).leading.map((run) => ({
      step: run.step,
      text: [describeCheck(run), describeEditedSince(run)].filter(Boolean).join('; '),
    })),
    attention: overview.attention.slice(0, MOST_ATTENTION).map(({ step, text }) => ({ step, text })),
    steps: events.length,
    prompts: prompts.length,
    replies: replies.length,
    toolCalls: events.filter(({ type }) => type === 'tool').length,
    length: [...prompts, ...replies].reduce((sum, text) => sum + text.length, 0),
    codeBlocks: replies.reduce(
      (sum, text) => sum + (text.split('```').length >> 1),
      calls.filter((call) => 'edits' in call).length,
    ),
    edited: [...edited],
    read: [...new Set(calls.flatMap((call) => ('path' in call && !edited.has(call.path) ? call.path : [])))],
    topics: topicsOf(session),
    quality: qualityOf(events, overview),
    promptHashes: flatten(session.events).flatMap((event) => (event.type === 'prompt' ? promptHash(event.text) : [])),
  };
}
