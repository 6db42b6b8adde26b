import { isMarker, isStop, isToolCall, liveEvents, mainStep, wentWrong } from '../session/events.ts';
import { grouped } from '../session/grouped.ts';
import type { FileChange, Session, SessionEvent } from '../session/types.ts';
import { type Commit, commitsOf } from '../story/commits.ts';
import { projectPath } from '../text/file-kinds.ts';
import { baseName, isInside } from '../text/paths.ts';
import { oneLine } from '../text/text.ts';
import { asksSomething, type Decision, decisionsIn, QUESTION_LENGTH } from './decisions.ts';
import { pullRequestTitle } from './delivery.ts';
import { figuresOf, type TaskFigures, taskAt } from './figures.ts';
import { type FilesByStep, groupTurns, JOB_CALLS, type Run } from './grouping.ts';
import { cutsIn, finishedTodos } from './long-turns.ts';
import { readTurns, type Turn } from './read-turns.ts';
import { shortTitle } from './title.ts';
import { housekeepingOf, type Stretch, withoutHousekeeping } from './turns.ts';
import { isBare, isQuestion, speaksOfDelivery, withoutPlanPreface, wordCount } from './words.ts';

export interface Quote {
  step: string;
  text: string;
  /** Whether the step has more than this. */
  isCut: boolean;
}

/** A request, and the turns up to its delivery. Tasks follow one another, and every step that is shown is in one. */
export interface Task extends Stretch, TaskFigures {
  title: string;
  /** The request in its author's words. The parts of one long turn share theirs. */
  asked: Quote | null;
  decided: Decision[];
  /** The reply that reports the work. */
  result: Quote | null;
  /** How many calls followed that reply, where its turn did not end on it. */
  callsAfterResult: number;
  /** The prompt of each turn that starts in the task, on one line. */
  turns: { step: string; text: string }[];
  commits: Commit[];
  /** On the main thread, as in the session's figures. */
  calls: number;
  failures: number;
}

/** The events of one task, which are a run of turns or a part of one. */
interface Piece {
  events: SessionEvent[];
  turns: Turn[];
  asking: Turn | undefined;
  /** Whether it starts, or ends, in the middle of a turn. */
  startsCut: boolean;
  endsCut: boolean;
}

const TASK_QUOTE_LENGTH = 500;
const TITLE_LENGTH = 120;
const TITLE_WORDS = 3;
/** A reply of no more than this, such as "Pushed to main", says less than the one before it. */
const RECEIPT_LENGTH = 200;
/** A turn with no more calls than this only looked something up. */
const LOOKING_CALLS = 2;
/** A turn only touches the work up if another made over this many times its edits. */
const TOUCH_SHARE = 4;

export function quoteOf(event: { step: string; text: string } | null | undefined, length: number): Quote | null {
  if (!event) return null;
  const { step } = event;
  const text = withoutPlanPreface(event.text);
  const isCut = text.length > length;
  return { step, text: isCut ? text.slice(0, length).replace(/\s\S{0,80}$|[\ud800-\udbff]$/, '') : text, isCut };
}

/** The last reply in a conversation without its housekeeping, and how many calls followed it. */
export function lastAnswerIn(said: SessionEvent[], length: number): { quote: Quote | null; callsAfter: number } {
  const reply = said.findLast((event) => event.type === 'reply');
  const after = reply ? said.slice(said.lastIndexOf(reply)) : said;
  return { quote: quoteOf(reply, length), callsAfter: after.filter(isToolCall).length };
}

function piecesOf(run: Run, filesByStep: FilesByStep): Piece[] {
  const isCommitted = run.turns.some((turn) => turn.delivers);
  const pieces: Piece[] = [];
  let piece: Piece = { events: [], turns: [], asking: run.asking, startsCut: false, endsCut: false };
  let asking = run.asking;
  for (const turn of run.turns) {
    const cuts = new Set(cutsIn(turn.events, filesByStep, isCommitted));
    if (!turn.continues && Number(turn.events[0]?.step) > Number(asking.events[0]?.step)) asking = turn;
    // A turn that is several tasks does not share its first with the job before it.
    const followsJob = (): boolean =>
      piece.turns.reduce((calls, each) => calls + each.calls, 0) >= JOB_CALLS ||
      piece.events.some(({ step }) => filesByStep.has(Number(step)));
    if (cuts.size && asking === turn && piece.asking !== turn && followsJob()) {
      pieces.push(piece);
      piece = { events: [], turns: [], asking, startsCut: false, endsCut: false };
    }
    piece.turns.push(turn);
    for (const event of turn.events) {
      if (cuts.has(event)) {
        pieces.push({ ...piece, endsCut: true });
        piece = { events: [], turns: [], asking, startsCut: true, endsCut: false };
      }
      piece.events.push(event);
    }
  }
  return [...pieces, piece];
}

/** A marker that stands alone is no task. It goes with the task before it, or else the one after. */
function withMarkersJoined(pieces: Piece[]): Piece[] {
  const kept: Piece[] = [];
  for (const piece of pieces) {
    const before = kept.at(-1);
    if (before && piece.events.every(isMarker)) before.events.push(...piece.events);
    else if (before?.events.every(isMarker)) kept[0] = { ...piece, events: [...before.events, ...piece.events] };
    else kept.push(piece);
  }
  return kept;
}

/** Whether a turn's reply was little but a question, which the next turn answered and then reported on. */
function onlyAsks({ reply }: Turn, next: Turn | undefined): boolean {
  if (!reply || !next?.decision || !next.closing || !next.calls) return false;
  return asksSomething(reply) && reply.text.length <= QUESTION_LENGTH;
}

/** The events up to the end of the work. Later questions, small touches and a receipt for a commit do not report it. */
function upToResult({ events, turns, startsCut, endsCut }: Piece, filesByStep: FilesByStep): SessionEvent[] {
  // The words between the calls of a long turn report nothing.
  if (endsCut) return [];
  const edits = turns.map((turn) => turn.events.flatMap(({ step }) => filesByStep.get(Number(step)) ?? []).length);
  const most = edits.reduce((a, b, index) => (turns[index]?.reply ? Math.max(a, b) : a), 0);
  let last = turns.findLastIndex((turn, index) => {
    if (!turn.reply) return false;
    const own = edits[index] ?? 0;
    if (own) return own * TOUCH_SHARE >= most;
    // Work whose reply asked for approval is reported once that is given.
    if (turn.delivers || (turn.continues && speaksOfDelivery(turn.opening?.text ?? '')))
      return (!most || !!turn.decision) && turn.reply.text.length > RECEIPT_LENGTH && commitsOf(turn.events).length > 0;
    return turn.calls > (turn.continues ? 0 : LOOKING_CALLS) && !isQuestion(turn.opening?.text ?? '');
  });
  // Work that was broken off is reported by the last turn that took it up.
  if (last >= 0 && !turns[last]?.closing)
    last = Math.max(
      last,
      turns.findLastIndex((turn, index) => turn.closing && edits[index]),
    );
  while (last >= 0 && onlyAsks(turns[last] as Turn, turns[last + 1])) last++;
  const next = last >= 0 || startsCut ? turns[last + 1]?.events[0] : undefined;
  return next ? events.slice(0, events.indexOf(next)) : events;
}

/** The reply that reports a task's work. Words that announce the next calls, or answer a refusal, report nothing. */
function resultIn(said: SessionEvent[], filesByStep: FilesByStep): { quote: Quote | null; callsAfter: number } {
  const answer = lastAnswerIn(said, TASK_QUOTE_LENGTH);
  const { quote, callsAfter } = answer;
  if (!quote) return answer;
  const at = said.findIndex(({ step }) => step === quote.step);
  const cause = said.slice(0, at).findLast(({ type }) => type === 'tool' || type === 'prompt');
  const goesOn = (event: SessionEvent): boolean =>
    filesByStep.has(Number(event.step)) || (event.type === 'tool' && event.kind === 'question');
  const isLeadIn = quote.text.length <= RECEIPT_LENGTH || /[:：]\s*$/.test(quote.text);
  const announces = callsAfter > 0 && (isLeadIn || callsAfter > LOOKING_CALLS || said.slice(at).some(goesOn));
  return announces || isStop(cause) ? { quote: null, callsAfter: 0 } : answer;
}

/** Of several commits, the one that followed the most edits. */
function mainSubject(commits: Commit[], events: SessionEvent[], filesByStep: FilesByStep): string | undefined {
  const edits = events.filter(({ step }) => filesByStep.has(Number(step)));
  const starts = [events[0]?.step ?? '', ...commits.map(({ step }) => String(mainStep(step)))];
  const stretches = starts.map((step) => ({ step, lastStep: step }));
  const byCommit = grouped(edits, ({ step }) => taskAt(stretches, step));
  return commits
    .map((commit, index) => ({ ...commit, edits: byCommit.get(index)?.length ?? 0 }))
    .filter(({ subject, isRebased }) => !isRebased && isTitle(subject))
    .sort((a, b) => b.edits - a.edits)[0]?.subject;
}

const isTitle = (text: string): boolean => wordCount(text) >= TITLE_WORDS && !isBare(text);

function planHeading(events: SessionEvent[]): string | undefined {
  const call = events.findLast((event) => event.type === 'tool' && event.kind === 'plan' && !wentWrong(event));
  return call && 'plan' in call ? /^# +(?:Plan: *)?(.+)/.exec(call.plan.trimStart())?.[1] : undefined;
}

function describeChanges(files: string[], project: string | null): string | undefined {
  const own = files.filter((path) => project && isInside(path, project));
  const file = own.find((path) => !/\.(?:mdx?|txt|rst)$/.test(path)) ?? own[0] ?? files[0];
  return file && `Changes to ${baseName(file)}${files.length > 1 ? ` and ${files.length - 1} more` : ''}`;
}

/** The first name that says enough: what was delivered or planned, then what was asked, then what was done. */
function titleOf(piece: Piece, task: Omit<Task, 'title'>, filesByStep: FilesByStep, project: string | null): string {
  const { events, asking, startsCut, endsCut } = piece;
  const subject = mainSubject(task.commits, events, filesByStep);
  const pullRequest = events.map(pullRequestTitle).find(Boolean);
  const changed = describeChanges(task.files, project);
  const request = task.asked ? asking?.opening?.text : asking?.decision?.question;
  const candidates = [
    ...(task.commits.length > 1 ? [pullRequest, subject] : [subject, pullRequest]),
    planHeading(events),
    startsCut || endsCut ? [...finishedTodos(events).values()].at(-1) : undefined,
    startsCut ? changed : undefined,
    asking?.opening?.type === 'command' && /^\S+$/.test(request ?? '') ? `Run the command ${request}` : request,
    changed,
  ];
  for (const candidate of candidates) {
    const title = shortTitle(candidate ?? '');
    if (isTitle(title)) return title;
  }
  const terse = [task.commits[0]?.subject, request].map((text) => shortTitle(text ?? '')).find((text) => !isBare(text));
  return terse ?? `Steps ${task.step} to ${task.lastStep}`;
}

/** What was left out before or after a task is no part of it. */
function stretchOf(events: SessionEvent[]): Stretch {
  const own = events.every(isMarker) ? events : events.filter((event) => !isMarker(event));
  return { step: own[0]?.step ?? '', lastStep: own.at(-1)?.step ?? '' };
}

function filesByStepOf(changes: FileChange[]): FilesByStep {
  const edits = changes.flatMap(({ path, steps }) => steps.map((step) => ({ path, step: mainStep(step) })));
  return new Map([...grouped(edits, ({ step }) => step)].map(([step, files]) => [step, files.map(({ path }) => path)]));
}

export function tasksOf(session: Session): Task[] {
  const filesByStep = filesByStepOf(session.changes);
  // What is written outside the project, such as the assistant's memory, makes no part of a turn a task.
  const workByStep = filesByStepOf(session.changes.filter(({ path }) => projectPath(path, session.project)));
  const housekeeping = housekeepingOf(session.events);
  const runs = groupTurns(readTurns(session.events), filesByStep);
  const pieces = withMarkersJoined(runs.flatMap((run) => piecesOf(run, workByStep)));
  const stretches = pieces.map(({ events }) => stretchOf(events));
  const figures = figuresOf(session, stretches);
  const standing = new Set(commitsOf(liveEvents(session.events)).map(({ step }) => step));
  return pieces.map((piece, index) => {
    const { events, turns, asking } = piece;
    const calls = events.filter(isToolCall);
    const answer = resultIn(withoutHousekeeping(upToResult(piece, filesByStep), housekeeping), filesByStep);
    const decided = [...turns.flatMap((turn) => turn.decision ?? []), ...events.flatMap(decisionsIn)];
    const isAnswer = !!asking?.continues && !isTitle(asking.opening?.text ?? '');
    const task = {
      ...(stretches[index] as Stretch),
      asked: isAnswer ? null : quoteOf(asking?.opening, TASK_QUOTE_LENGTH),
      decided: decided.sort((a, b) => Number(a.step) - Number(b.step)),
      result: answer.quote,
      callsAfterResult: answer.callsAfter,
      turns: turns.flatMap(({ opening }) =>
        opening ? { step: opening.step, text: oneLine(opening.text, TITLE_LENGTH) || 'An image' } : [],
      ),
      commits: commitsOf(liveEvents(events)),
      calls: calls.length,
      failures: calls.filter((call) => call.outcome === 'failed').length,
      ...(figures[index] as TaskFigures),
    };
    // A commit that a later task amended or squashed still names this one, but is no longer there.
    const commits = task.commits.filter(({ step }) => standing.has(step));
    return { title: titleOf(piece, task, filesByStep, session.project), ...task, commits };
  });
}
