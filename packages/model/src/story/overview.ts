import { isStillChanged, isUncounted, type LineCounts } from '../changes/hunks.ts';
import { type CheckRun, checkRunsOf } from '../checks/check-runs.ts';
import { type LatestCheck, latestChecks } from '../checks/suites.ts';
import { depthOf, liveEvents, wentWrong } from '../session/events.ts';
import { isUnseenAgent } from '../session/missing-agents.ts';
import type { FileChange, Session, SessionEvent } from '../session/types.ts';
import { type Quote, quoteOf } from '../tasks/quote.ts';
import { readTurns } from '../tasks/read-turns.ts';
import { type Requests, requestsOf } from '../tasks/requests.ts';
import { lastAnswerIn } from '../tasks/results.ts';
import { type Task, tasksOf } from '../tasks/tasks.ts';
import { shortTitle } from '../tasks/title.ts';
import { housekeepingOf, type Stretch, withoutHousekeeping } from '../tasks/turns.ts';
import { relativePath } from '../text/paths.ts';
import { attentionOf } from './attention/attention.ts';
import type { Attention } from './attention/rows.ts';
import { type Commit, commitsOf } from './commits.ts';
import { isMended, withoutFormatting } from './mended.ts';
import { stepsNotUnderstood, type Trouble, troubleOf } from './trouble.ts';

/** A changed file without its content. */
export type FileSummary = Omit<FileChange, 'hunks' | 'versions' | 'steps'> & { hunks: number; edits: number };

/** The answers to a reviewer's first questions, each with the step that proves it. */
export interface Overview {
  asked: Quote | null;
  outcome: Quote | null;
  /** How many calls followed that reply, where its turn did not end on it. */
  callsAfterOutcome: number;
  /** The last reply to the user, where that is not the outcome, which it may have overtaken. */
  laterReply: Quote | null;
  /** These are not among the session's `toolCalls`. */
  subagentCalls: number;
  /** Every run in order, sub-agents' too. */
  checks: CheckRun[];
  /** The latest run of each suite, the widest tests first. */
  latestChecks: LatestCheck[];
  /** The steps at which an unknown program failed, or a suite last ran with no clear result. */
  notUnderstood: string[];
  changed: LineCounts & {
    files: number;
    largest: FileSummary[];
    /** How many of the files have no lines in the counts, since no diff of them was recorded. */
    uncounted: number;
    /** How many sub-agents ran whose steps are not in the record. */
    unseenAgents: number;
  };
  commits: Commit[];
  /** Worth a look, most serious first. */
  attention: Attention[];
  trouble: Trouble[];
  tasks: Task[];
  /** For `askedBefore`. Each is shortened to a line. */
  requests: Requests;
  /** For `isHousekeeping`. */
  housekeeping: Stretch[];
}

/** What a replay holds of it. A page shows only the latest runs, and reads all of this before its first screen. */
export type StoredOverview = Omit<Overview, 'checks'>;

const QUOTE_LENGTH = 3000;
const LATER_REPLY_LENGTH = 500;
const LARGEST_FILES = 6;

export const summariseFile = ({ hunks, versions: _, steps, ...file }: FileChange): FileSummary => ({
  ...file,
  hunks: hunks.length,
  edits: steps.length,
});

/** Files outside the project, such as the assistant's own memory, come last. */
function largestOf(files: FileSummary[], project: string | null): FileSummary[] {
  const outside = new Set(files.filter(({ path }) => relativePath(path, project) === path));
  const isOutside = (file: FileSummary): number => Number(outside.has(file));
  const sizeOf = ({ added, removed }: FileSummary): number => added + removed;
  return files.toSorted((a, b) => isOutside(a) - isOutside(b) || sizeOf(b) - sizeOf(a)).slice(0, LARGEST_FILES);
}

/** The last reply, unless that follows the report of the last task's changes, as the answer to a side question does. */
function outcomeOf(said: SessionEvent[], tasks: Task[]): { quote: Quote | null; callsAfter: number } {
  const task = tasks.at(-1);
  const report = task?.files.length || task?.commits.length ? task.result : null;
  const reply = report && said.find(({ step }) => step === report.step);
  if (!task || reply?.type !== 'reply') return lastAnswerIn(said, QUOTE_LENGTH);
  return { quote: quoteOf(reply, QUOTE_LENGTH), callsAfter: task.callsAfterResult };
}

export function overviewOf(session: Session): Overview {
  const { events, changes } = session;
  const live = liveEvents(events);
  const turns = readTurns(events);
  const tasks = tasksOf(session, turns);
  const askedAt = tasks.find((task) => task.asked)?.asked?.step;
  const asked =
    events.find((event) => event.step === askedAt) ??
    events.find((event) => event.type === 'prompt' || event.type === 'command');
  const housekeeping = housekeepingOf(events);
  const said = withoutHousekeeping(events, housekeeping);
  const answer = outcomeOf(said, tasks);
  const last = lastAnswerIn(said, LATER_REPLY_LENGTH).quote;
  const checks = live.flatMap(checkRunsOf);
  const realChanges = withoutFormatting(changes, live);
  const latest = latestChecks(checks, realChanges, session.project).filter((run) => !isMended(run, live));
  const files = changes.filter(isStillChanged).map(summariseFile);
  const total = (count: (file: FileSummary) => number): number => files.reduce((sum, file) => sum + count(file), 0);
  return {
    asked: asked && 'text' in asked ? quoteOf(asked, QUOTE_LENGTH) : null,
    outcome: answer.quote,
    callsAfterOutcome: answer.callsAfter,
    laterReply: last?.step === answer.quote?.step ? null : last,
    subagentCalls: live.filter((event) => event.type === 'tool' && depthOf(event.step)).length,
    checks,
    latestChecks: latest,
    notUnderstood: stepsNotUnderstood(live, latest),
    changed: {
      files: files.length,
      added: total((file) => file.added),
      removed: total((file) => file.removed),
      largest: largestOf(files, session.project),
      uncounted: files.filter(isUncounted).length,
      unseenAgents: live.filter(isUnseenAgent).length,
    },
    commits: commitsOf(live),
    attention: attentionOf(session, live, checks, latest, realChanges),
    trouble: troubleOf(events),
    tasks,
    requests: requestsOf(events, shortTitle, turns),
    housekeeping,
  };
}

export interface Unapplied {
  step: string;
  path: string;
  why: 'failed' | 'rejected' | 'abandoned';
}

/** The edits that Changes leaves out. */
export function unappliedEdits(events: SessionEvent[], abandoned = false): Unapplied[] {
  return events.flatMap((event): Unapplied[] => {
    if ('events' in event) return unappliedEdits(event.events, abandoned || event.type === 'abandoned');
    if (event.type !== 'tool' || event.kind !== 'edit' || !(abandoned || wentWrong(event))) return [];
    const why = abandoned ? 'abandoned' : event.outcome === 'rejected' ? 'rejected' : 'failed';
    return event.edits.map(({ path }) => ({ step: event.step, path, why }));
  });
}
