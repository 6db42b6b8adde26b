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
import { lineKey, without, wordingOf } from './line-key.ts';
import { namesWrittenBy, planIn } from './spelled-out.ts';

export interface Edit {
  step: string;
  /** Epoch milliseconds. */
  time: number | null;
  kind: 'edit' | 'shell' | 'plan';
  /** Empty for a plan, and for a script. */
  path: string;
  /** For a script, whose effect is not known: the names of the files that it may have written. */
  names?: string[];
  /** After a `write`, lines that count as added may have been there before. */
  action: FileEdit['action'];
  /** The `wordingOf` each added line, joined by newlines. */
  wording: string;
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

export const wholePath = (path: string, { cwd }: Writes): string =>
  /^(?:[\\/~]|[A-Za-z]:)/.test(path) ? path : `${cwd ?? '?'}/${path.replace(/^\.\//, '')}`;

export interface Quote {
  step: string;
  text: string;
}

/** By the step of each edit and commit, what led to it, with secrets masked. The empty step has the opening prompt. */
export type Reasons = Map<string, { prompt: Quote | null; reasoning: Quote | null }>;

const QUOTE_LENGTH = 700;

const signed = ({ hunks }: FileEdit, sign: string): string[] =>
  hunks.flatMap(({ diff }) => diff.split('\n').flatMap((line) => (line[0] === sign ? line.slice(1) : [])));

const keysIn = (lines: string[]): number[] => lines.filter((line) => /\S/.test(line)).map(lineKey);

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
    const add = (
      edit: Pick<Edit, 'kind' | 'path' | 'action' | 'names'>,
      added: string[],
      removed: string[] = [],
    ): void => {
      // A script's own lines are not those of any file.
      const [addedKeys, removedKeys] = [edit.names ? [] : keysIn(added), keysIn(removed)];
      const start = lines.length;
      for (const key of without(addedKeys, removedKeys, Number)) lines.push(key);
      const middle = lines.length;
      for (const key of without(removedKeys, addedKeys, Number)) lines.push(key);
      const wording = edit.kind === 'plan' ? '' : added.map(wordingOf).join('\n');
      edits.push({ ...edit, step, time, wording, start, middle, end: lines.length });
    };
    const plan = planIn(event);
    if (plan) add({ kind: 'plan', path: '', action: 'write' }, plan.split('\n'));
    for (const edit of appliedEdits(event)) {
      const kind = edit.knownBy ? 'shell' : 'edit';
      // Moving or copying a file is not writing its lines.
      add({ kind, path: edit.path, action: edit.action }, edit.from ? [] : signed(edit, '+'), signed(edit, '-'));
    }
    // A command that failed has often written its file first, and then run the tests.
    if (event.type === 'tool' && event.kind === 'shell' && event.outcome !== 'rejected') {
      const names = namesWrittenBy(event);
      if (names.length) add({ kind: 'shell', path: '', action: 'write', names }, event.command.split('\n'));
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
