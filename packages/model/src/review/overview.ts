import { codeChangedAfter } from '../changes/code.ts';
import type { LineCounts } from '../changes/hunks.ts';
import type { CheckRun } from '../checks/check-runs.ts';
import { type EditedFiles, editedFiles, type LatestCheck, repeats } from '../checks/suites.ts';
import { statsOf, toMicroDollars } from '../cost/stats.ts';
import { flatten } from '../session/events.ts';
import type { Session } from '../session/types.ts';
import { ATTENTION_KINDS, type Attention } from '../story/attention/rows.ts';
import type { Commit } from '../story/commits.ts';
import { type Overview, overviewOf } from '../story/overview.ts';
import type { Quote } from '../tasks/quote.ts';
import { describeCost, formatUsd } from '../text/format.ts';
import { type Traced, tracedIn } from './origins.ts';
import { type ReviewTask, withGitFigures } from './tasks.ts';
import type { Review, ReviewFile } from './types.ts';

export type InSession<Entry> = Entry & { sessionId: string };

/** As a session's overview, over all the sessions of a review. */
export interface ReviewOverview {
  asked: InSession<Quote> | null;
  outcome: InSession<Quote> | null;
  /** In the order of time, as are checks and commits. */
  tasks: ReviewTask[];
  checks: InSession<CheckRun>[];
  /** The latest run of each suite, whichever session made it. */
  latestChecks: InSession<LatestCheck>[];
  /** Those that the sessions made. The range's own are the review's. */
  commits: InSession<Commit>[];
  attention: InSession<Attention>[];
  /** Git's figures. */
  changed: LineCounts & { files: number };
  traced: Traced;
  /** Null unless every session's is known. */
  costUsd: number | null;
  /** In words, with what is not known of it. */
  cost: string;
  activeMs: number | null;
}

interface Told {
  session: Session;
  overview: Overview;
  /** A step with no time takes that of the one before it. */
  timeOf(step: string): string;
}

function tell(session: Session): Told {
  const events = flatten(session.events);
  let time = events.find((event) => event.time)?.time ?? session.startedAt ?? '';
  const times = new Map<string, string>();
  for (const event of events) {
    time = event.time && event.time > time ? event.time : time;
    times.set(event.step, time);
  }
  return { session, overview: overviewOf(session), timeOf: (step) => times.get(step) ?? '' };
}

type Timed<Entry> = { entry: InSession<Entry>; time: string; from: Told };

function inOrder<Entry extends { step: string }>(told: Told[], pick: (overview: Overview) => Entry[]): Timed<Entry>[] {
  return told
    .flatMap((from) =>
      pick(from.overview).map((entry) => ({
        entry: { ...entry, sessionId: from.session.id },
        time: from.timeOf(entry.step),
        from,
      })),
    )
    .sort((a, b) => Number(a.time > b.time) - Number(a.time < b.time));
}

/** The code that any of the sessions changed after a run. */
function editedAfter({ entry, time, from }: Timed<LatestCheck>, told: Told[]): EditedFiles {
  const { session: own } = from;
  const elsewhere = told.flatMap(({ session, timeOf }) => {
    if (session === own) return [];
    const later = session.changes.filter(({ steps }) => steps.some((step) => timeOf(step) > time));
    return codeChangedAfter('0', later, session.project);
  });
  const changes = [...codeChangedAfter(entry.step, own.changes, own.project), ...elsewhere];
  return editedFiles([...new Set(changes.map(({ path }) => path))]);
}

/** Sessions work in different checkouts of the one repository, so a suite's folder is not compared between them. */
function latestOf(told: Told[]): InSession<LatestCheck>[] {
  const runs = inOrder(told, (overview) => overview.latestChecks);
  const standing = runs.filter(
    (run, index) =>
      !runs
        .slice(index + 1)
        .some((later) => later.from !== run.from && repeats({ ...later.entry, folder: null }, run.entry)),
  );
  const kinds = ['test', 'lint', 'build', 'ci'];
  return standing
    .map((run) => ({ ...run.entry, editedAfter: editedAfter(run, told) }))
    .reverse()
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || Number(!!a.only) - Number(!!b.only));
}

/** What one session left failing or untested, a later one may have run again. */
function attentionOf(told: Told[], latest: InSession<LatestCheck>[]): InSession<Attention>[] {
  const tests = inOrder(told, ({ checks }) => checks.filter(({ kind, only }) => kind === 'test' && !only));
  const stillHolds = ({ entry, from }: Timed<Attention>): boolean => {
    const steps = [entry.step, ...entry.otherSteps];
    if (entry.kind === 'check-failing')
      return latest.some(({ sessionId, step }) => sessionId === entry.sessionId && steps.includes(step));
    if (entry.kind !== 'untested') return true;
    const edits = from.session.changes.flatMap((change) => change.steps.map(from.timeOf));
    return !tests.some((run) => run.from !== from && edits.every((time) => run.time > time));
  };
  return inOrder(told, ({ attention }) => attention)
    .filter(stillHolds)
    .map(({ entry }) => entry)
    .sort((a, b) => ATTENTION_KINDS.indexOf(a.kind) - ATTENTION_KINDS.indexOf(b.kind));
}

const sumIfKnown = (figures: (number | null)[]): number | null =>
  figures.length && !figures.includes(null) ? figures.reduce((sum: number, each) => sum + (each ?? 0), 0) : null;

function describeCosts(sessions: Session[]): string {
  const all = sessions.map(statsOf);
  if (all.length === 1 && all[0]) return describeCost(all[0]);
  const known = all.reduce((sum, { costUsd, pricedCostUsd }) => sum + (costUsd ?? pricedCostUsd ?? 0), 0);
  const isPart = all.some(({ costUsd, lowerBound }) => costUsd === null || lowerBound);
  if (known < 0.005) return isPart || !all.length ? 'cost unknown' : 'under $0.01';
  return `${isPart ? 'at least' : 'about'} ${formatUsd(known)}`;
}

export const sizeOf = (files: Pick<ReviewFile, 'added' | 'removed'>[]): ReviewOverview['changed'] => ({
  files: files.length,
  added: files.reduce((sum, file) => sum + file.added, 0),
  removed: files.reduce((sum, file) => sum + file.removed, 0),
});

export function reviewOverviewOf(review: Review, sessions: Session[]): ReviewOverview {
  const { files } = review;
  const told = sessions.map(tell);
  const all = <Entry extends { step: string }>(pick: (overview: Overview) => Entry[]): InSession<Entry>[] =>
    inOrder(told, pick).map(({ entry }) => entry);
  const latest = latestOf(told);
  const cost = sumIfKnown(sessions.map((session) => statsOf(session).costUsd));
  return {
    asked: all(({ asked }) => (asked ? [asked] : []))[0] ?? null,
    outcome: all(({ outcome }) => (outcome ? [outcome] : [])).at(-1) ?? null,
    tasks: all(({ tasks }) => tasks).map((task) => withGitFigures(task, review)),
    checks: all(({ checks }) => checks),
    latestChecks: latest,
    commits: all(({ commits }) => commits),
    attention: attentionOf(told, latest),
    changed: sizeOf(files),
    traced: tracedIn(files),
    costUsd: cost === null ? null : toMicroDollars(cost),
    cost: describeCosts(sessions),
    activeMs: sumIfKnown(sessions.map((session) => statsOf(session).activeMs)),
  };
}
