import { checkRunsOf } from '../checks/check-runs.ts';
import { isToolCall, liveEvents, mainStep } from '../session/events.ts';
import type { Session, SessionEvent } from '../session/types.ts';
import { type Commit, commitsReportedBy } from '../story/commits.ts';
import { delivers } from '../tasks/delivery.ts';
import { readTurns, type Turn } from '../tasks/read-turns.ts';
import { askedBefore, requestsOf } from '../tasks/requests.ts';
import { type Task, tasksOf } from '../tasks/tasks.ts';
import { housekeepingOf, isHousekeeping } from '../tasks/turns.ts';
import { opensWithAssent, sharedTerms } from '../tasks/words.ts';
import type { ReviewCommit } from './types.ts';

/** What is known of a session's part in a range of commits. */
export interface Share {
  /** Those that wrote its lines or made its commits. */
  steps: string[];
  /** The range's commits that the session is behind. */
  commits: Pick<ReviewCommit, 'sha' | 'subject' | 'time'>[];
  /** The files that the range changes, from the repository's root. */
  paths: string[];
}

/** What some steps of the main thread did, with their sub-agents. */
interface Deeds {
  /** They wrote some of the range, or committed it. */
  isBehind(event: SessionEvent): boolean;
  edits(event: SessionEvent): boolean;
  editsRange(event: SessionEvent): boolean;
  readsRange(event: SessionEvent): boolean;
  commits(event: SessionEvent): boolean;
}

/** One shared word, such as "write", ties any two requests together. */
const TYING_TERMS = 2;

function pathTester(paths: string[]): (path: string) => boolean {
  const known = new Set(paths);
  return (path) => path.split(/[\\/]/).some((_, index, parts) => known.has(parts.slice(index).join('/')));
}

function deedsIn(session: Session, share: Share): Deeds {
  const isInRange = pathTester(share.paths);
  const stepsOf = (changes: Session['changes']) => new Set(changes.flatMap(({ steps }) => steps.map(mainStep)));
  const edits = stepsOf(session.changes);
  const rangeEdits = stepsOf(session.changes.filter(({ path }) => isInRange(path)));
  const made = liveEvents(session.events).flatMap(commitsReportedBy);
  // A rebase changes a commit's hash, and keeps its subject.
  const isOurs = ({ sha, subject }: Commit): boolean =>
    share.commits.some((commit) => (sha && commit.sha.startsWith(sha)) || commit.subject === subject);
  const behind = new Set([...share.steps, ...made.filter(isOurs).map(({ step }) => step)].map(mainStep));
  const housekeeping = housekeepingOf(session.events);
  const commits = new Set(
    made.filter(({ step }) => !isHousekeeping(housekeeping, step)).map(({ step }) => mainStep(step)),
  );
  const among = (steps: Set<number>) => (event: SessionEvent) => steps.has(Number(event.step));
  return {
    isBehind: among(behind.size ? behind : rangeEdits),
    edits: (event) => among(edits)(event) && !isHousekeeping(housekeeping, event.step),
    editsRange: among(rangeEdits),
    readsRange: (event) =>
      liveEvents([event]).some((each) => isToolCall(each) && each.kind === 'read' && isInRange(each.path)),
    commits: among(commits),
  };
}

/** A turn, or the part of one that lies between two commits. */
interface Stint {
  turn: Turn;
  events: SessionEvent[];
}

/** A commit keeps its push. The last one of a turn also keeps the rest of that turn, unless more was edited. */
function cutAtCommits(turn: Turn, events: SessionEvent[], deeds: Deeds): Stint[] {
  const lastWork = events.findLastIndex((event) => deeds.edits(event) || deeds.commits(event));
  const stints: Stint[] = [{ turn, events: [] }];
  let isCommitted = false;
  for (const [index, event] of events.entries()) {
    const isPush = delivers(event) && !deeds.commits(event);
    if (isCommitted && index <= lastWork && !isPush) {
      stints.push({ turn, events: [] });
      isCommitted = false;
    }
    stints.at(-1)?.events.push(event);
    isCommitted ||= deeds.commits(event);
  }
  return stints;
}

/** The stints of a task, grouped by the commit that each leads up to. */
function batchesOf(task: Task, turns: Turn[], deeds: Deeds): Stint[][] {
  const isInTask = ({ step }: SessionEvent) =>
    Number(step) >= Number(task.step) && Number(step) <= Number(task.lastStep);
  const batches: Stint[][] = [[]];
  for (const turn of turns) {
    const events = turn.events.filter(isInTask);
    for (const stint of events.length ? cutAtCommits(turn, events, deeds) : []) {
      batches.at(-1)?.push(stint);
      if (stint.events.some(deeds.commits)) batches.push([]);
    }
  }
  return batches;
}

const promptOf = ({ turn }: Stint): string => turn.opening?.text ?? '';

/** Whether a stint only tests or pushes what is there. */
const follows = ({ events }: Stint, deeds: Deeds): boolean =>
  !events.some((event) => deeds.edits(event) || deeds.commits(event)) &&
  liveEvents(events).some((event) => delivers(event) || checkRunsOf(event).length > 0);

/**
 * Of a batch that is behind the range: the work, and the talk that led to it. A task also takes in any remark that
 * happens to stand beside it, which may be private, so talk needs a tie to the work.
 */
function wantedIn(batch: Stint[], deeds: Deeds, share: Share): Stint[] {
  const works = batch.filter(({ events }) => events.some((event) => deeds.isBehind(event) || deeds.editsRange(event)));
  const subject = [...share.commits.map((commit) => commit.subject), ...works.map(promptOf)];
  const first = batch.indexOf(works[0] as Stint);
  const last = batch.indexOf(works.at(-1) as Stint);
  const wanted = new Set(works);
  for (let index = batch.length - 1; index >= 0; index--) {
    const stint = batch[index] as Stint;
    const next = batch[index + 1];
    const isOnlyDelivery = !!next?.turn.delivers && !next.events.some(deeds.edits);
    const isTakenUp =
      !!next &&
      wanted.has(next) &&
      !isOnlyDelivery &&
      (next.turn.continues || next.turn.responds || opensWithAssent(promptOf(next)));
    const isOnSubject =
      index < last &&
      (stint.events.some(deeds.readsRange) ||
        subject.some((text) => sharedTerms(text, promptOf(stint)) >= TYING_TERMS));
    if (isTakenUp || isOnSubject || (index > first && follows(stint, deeds))) wanted.add(stint);
  }
  return batch.filter((stint) => wanted.has(stint));
}

function stintsOf(task: Task, turns: Turn[], deeds: Deeds, share: Share): Stint[] {
  let isAfterOurs = false;
  return batchesOf(task, turns, deeds).flatMap((batch) => {
    const wasAfterOurs = isAfterOurs;
    isAfterOurs = batch.some(({ events }) => events.some(deeds.isBehind));
    if (isAfterOurs) return wantedIn(batch, deeds, share);
    const otherWork = batch.findIndex(({ events }) =>
      events.some((event) => deeds.edits(event) || deeds.commits(event)),
    );
    return wasAfterOurs && otherWork < 0 ? batch.filter((stint) => follows(stint, deeds)) : [];
  });
}

/** Where a turn did other work too, its to-dos, its pull request and its closing words tell of that. */
function retellingsIn({ events }: Turn, kept: Set<SessionEvent>, deeds: Deeds): SessionEvent[] {
  const works = events.filter((event) => deeds.edits(event) || deeds.commits(event));
  if (works.every((event) => kept.has(event))) return [];
  const lastWork = events.indexOf(works.at(-1) as SessionEvent);
  const isCheck = (event: SessionEvent): boolean => checkRunsOf(event).length > 0;
  return events.filter(
    (event, index) => (isToolCall(event) && event.kind === 'todo') || (index > lastWork && !isCheck(event)),
  );
}

const isToolOf = (event: SessionEvent | undefined, ...kinds: string[]): boolean =>
  !!event && isToolCall(event) && kinds.includes(event.kind);

/** Where work that begins at an index was taken up: at the decision, the looking around or the words that lead to it. */
function startOf(events: SessionEvent[], index: number): number {
  let start = index;
  for (;;) {
    if (events[start - 1]?.type === 'reply') start--;
    while (events[start - 1]?.type === 'thinking') start--;
    if (isToolOf(events[start - 1], 'question', 'plan')) return start - 1;
    if (!isToolOf(events[start - 1], 'read', 'search')) return start;
    start--;
  }
}

/** After a turn's other work come its last checks and the report on it, and only then the range's own. */
function aftermathIn({ events }: Turn, kept: Set<SessionEvent>, deeds: Deeds): SessionEvent[] {
  const aftermath: SessionEvent[] = [];
  let otherWork: number | null = null;
  for (const [index, event] of events.entries()) {
    if (!kept.has(event)) {
      if (deeds.edits(event) || deeds.commits(event)) otherWork = index;
    } else if (otherWork !== null && (deeds.isBehind(event) || deeds.editsRange(event) || deeds.readsRange(event))) {
      // Where only the commit is known, any of the steps before it may have done the work.
      if (deeds.editsRange(event) || !deeds.commits(event))
        aftermath.push(...events.slice(otherWork, startOf(events, index)));
      otherWork = null;
    }
  }
  return aftermath;
}

/** What a hook had the assistant do, such as saving notes, unless that wrote some of the range or checked it. */
function choresIn(events: SessionEvent[], deeds: Deeds): SessionEvent[] {
  return housekeepingOf(events).flatMap((stretch) => {
    const own = events.filter(({ step }) => isHousekeeping([stretch], step));
    const matters =
      own.some((event) => deeds.isBehind(event) || deeds.editsRange(event)) ||
      liveEvents(own).some((event) => checkRunsOf(event).length > 0);
    return matters ? [] : own;
  });
}

/** For a session that a note or a person only named: the task that was under way at its last commit. */
function taskAtCommit({ events }: Session, tasks: Task[], { commits }: Share): Task | undefined {
  const time = commits.at(-1)?.time ?? '';
  const step = events.findLast((event) => event.time && event.time <= time)?.step;
  return tasks.findLast((task) => Number(task.step) <= Number(step)) ?? tasks[0];
}

/** The steps of the main thread that are behind a range of commits: its tasks, less what they did for other commits. */
export function stepsBehind(session: Session, share: Share): Set<string> {
  const { events } = session;
  const deeds = deedsIn(session, share);
  const turns = readTurns(events);
  const tasks = tasksOf(session, turns);
  if (!events.some(deeds.isBehind)) {
    const { step = '', lastStep = '' } = taskAtCommit(session, tasks, share) ?? {};
    return new Set(events.map((event) => event.step).filter((each) => +each >= +step && +each <= +lastStep));
  }
  const requests = requestsOf(events, () => '', turns);
  const stints = tasks.flatMap((task) => stintsOf(task, turns, deeds, share).map((stint) => ({ ...stint, task })));
  const kept = new Set(stints.flatMap((stint) => stint.events));
  for (const turn of new Set(stints.map((stint) => stint.turn)))
    for (const event of [...retellingsIn(turn, kept, deeds), ...aftermathIn(turn, kept, deeds)])
      if (!deeds.isBehind(event)) kept.delete(event);
  for (const event of choresIn(events, deeds)) kept.delete(event);
  // A summary that opens a session retells another one.
  for (const event of events.slice(
    0,
    Math.max(
      0,
      events.findIndex(({ type }) => type === 'prompt'),
    ),
  ))
    if (event.type === 'compaction') kept.delete(event);

  const steps = new Set([...kept].map(({ step }) => step));
  for (const { turn, task, events: own } of stints) {
    if (turn.opening) steps.add(turn.opening.step);
    // "Go on" needs the request that it goes on with.
    const edit = own.find(deeds.editsRange);
    const asked = edit && askedBefore(requests, edit.step)?.step;
    if (asked && Number(asked) >= Math.min(Number(task.step), Number(turn.events[0]?.step))) steps.add(asked);
  }
  return steps;
}
