import {
  appliedEdits,
  askedBefore,
  commitsReportedBy,
  type FileEdit,
  flatten,
  liveEvents,
  opensTurn,
  type Request,
  requestsOf,
  type Session,
  type SessionEvent,
  shortened,
} from '@vibe-replay/model';
import { lineKey, without } from './line-key.ts';

export interface Edit {
  step: string;
  /** Epoch milliseconds. */
  time: number | null;
  path: string;
  /** Its added lines are `lines[start..middle]`, and its removed ones `lines[middle..end]`. */
  start: number;
  middle: number;
  end: number;
}

export interface MadeCommit {
  step: string;
  sha: string | null;
  subject: string;
  time: number | null;
  durationMs: number | null;
}

/** What a session did to a repository. Failed, rejected and abandoned edits are not in it. */
export interface Writes {
  edits: Edit[];
  lines: Float64Array;
  commits: MadeCommit[];
  /** The folder that it ran in, which may be a worktree. */
  cwd: string | null;
  branch: string | null;
  startCommit?: string;
}

export interface Quote {
  step: string;
  text: string;
}

/** By the step of each edit and commit, what led to it, with secrets masked. The empty step has the opening prompt. */
export type Reasons = Map<string, { prompt: Quote | null; reasoning: Quote | null }>;

const QUOTE_LENGTH = 700;

const signed = ({ hunks }: FileEdit, sign: string): number[] =>
  hunks.flatMap(({ diff }) =>
    diff.split('\n').flatMap((line) => (line[0] === sign && /\S/.test(line.slice(1)) ? lineKey(line.slice(1)) : [])),
  );

export function writesOf({ events, project, branch, startCommit }: Session): Writes {
  const edits: Edit[] = [];
  const lines: number[] = [];
  const commits: MadeCommit[] = [];
  for (const event of liveEvents(events)) {
    const { step } = event;
    const time = Date.parse(event.time ?? '') || null;
    // An inferred time can be long before the call.
    const durationMs = event.type === 'tool' && !event.timeInferred ? event.durationMs : null;
    for (const { sha, subject } of commitsReportedBy(event)) commits.push({ step, sha, subject, time, durationMs });
    for (const edit of appliedEdits(event)) {
      const added = signed(edit, '+');
      const removed = signed(edit, '-');
      const start = lines.length;
      for (const key of without(added, removed, Number)) lines.push(key);
      const middle = lines.length;
      for (const key of without(removed, added, Number)) lines.push(key);
      edits.push({ step, time, path: edit.path, start, middle, end: lines.length });
    }
  }
  return { edits, lines: Float64Array.from(lines), commits, cwd: project, branch, startCommit };
}

const quoteRequest = ({ step, text, decision }: Request): Quote => ({
  step,
  text: decision ? `${text}\n(then “${decision.answer}” to: ${decision.question})` : text,
});

export function reasonsOf({ events }: Session, { edits, commits }: Writes): Reasons {
  const wanted = new Set([...edits, ...commits].map(({ step }) => step));
  const reasons: Reasons = new Map();
  const quote = ({ step }: SessionEvent, text: string): Quote => ({ step, text: shortened(text.trim(), QUOTE_LENGTH) });
  const requests = requestsOf(events, (text) => shortened(text.trim(), QUOTE_LENGTH));
  const opening = requests.find(({ request }) => request)?.request;
  if (opening) reasons.set('', { prompt: quoteRequest(opening), reasoning: null });
  let reasoning: Quote | null = null;
  flatten(events, ({ type }) => type !== 'abandoned').forEach((event, index, all) => {
    if (!event.step.includes('.') && (event.type === 'prompt' || opensTurn(event, all[index + 1]))) reasoning = null;
    // "Now the tests:" adds nothing to the thinking just before it.
    const addsLittle =
      event.type === 'reply' &&
      all[index - 1]?.type === 'thinking' &&
      event.text.length < (reasoning?.text.length ?? 0);
    if ((event.type === 'reply' && !addsLittle) || event.type === 'thinking') reasoning = quote(event, event.text);
    if (!wanted.has(event.step)) return;
    const request = askedBefore(requests, event.step);
    reasons.set(event.step, { prompt: request && quoteRequest(request), reasoning });
  });
  return reasons;
}
