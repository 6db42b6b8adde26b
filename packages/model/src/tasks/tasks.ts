import { figuresOf, type TaskFigures, taskAt } from '../insights/figures.ts';
import { isMarker, isToolCall, liveEvents, mainStep, wentWrong } from '../session/events.ts';
import { grouped } from '../session/grouped.ts';
import type { FileChange, Session, SessionEvent } from '../session/types.ts';
import { type Commit, commitsOf } from '../story/commits.ts';
import { projectPath } from '../text/file-kinds.ts';
import { baseName, isInside } from '../text/paths.ts';
import { oneLine } from '../text/text.ts';
import { type Decision, decisionsIn } from './decisions.ts';
import { pullRequestTitle } from './delivery.ts';
import { followUpsIn } from './follow-ups.ts';
import { groupTurns } from './grouping.ts';
import { mainTodo } from './long-turns.ts';
import { type Piece, piecesOf, withMarkersJoined } from './pieces.ts';
import { type Quote, quoteOf, TASK_QUOTE_LENGTH } from './quote.ts';
import { readTurns, type Turn } from './read-turns.ts';
import { resultIn, upToResult } from './results.ts';
import type { FilesByStep } from './runs.ts';
import { shortTitle } from './title.ts';
import { housekeepingOf, type Stretch, withoutHousekeeping } from './turns.ts';
import { isBare, onlyPoints, sharesTerm, wordCount } from './words.ts';

/** A request, and the turns up to its delivery. Tasks follow one another, and every step that is shown is in one. */
export interface Task extends Stretch, TaskFigures {
  title: string;
  /** The request in its author's words. The parts of one long turn share theirs. Null where no prompt states it. */
  asked: Quote | null;
  /** The other prompts that mattered, such as a correction or a further wish. */
  followUps: Quote[];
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

const TITLE_LENGTH = 120;
const TITLE_WORDS = 3;
/** Whether a prompt states the work. An answer does not, nor a remark on broken-off work that its commits do not echo. */
function statesWork(asking: Turn | undefined, commits: Commit[]): boolean {
  const text = asking?.opening?.text ?? '';
  if (!asking || (asking.continues && !isTitle(text))) return false;
  return !asking.followsStop || !commits.length || commits.some(({ subject }) => sharesTerm(text, subject));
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

/** A to-do is sometimes ticked off long after its work, which was then another task's. */
function namesOtherFile(todo: string, files: string[]): boolean {
  const named = todo.match(/[\w-]+\.(?:md|json|ya?ml|toml|css|html|[jt]sx|ts|py|r[bs]|go)\b/g) ?? [];
  return named.length > 0 && !named.some((name) => files.some((path) => baseName(path) === name));
}

/** The first name that says enough: what was delivered or planned, then what was asked, then what was done. */
function titleOf(piece: Piece, task: Omit<Task, 'title'>, filesByStep: FilesByStep, project: string | null): string {
  const { events, asking, startsCut, endsCut } = piece;
  const subject = mainSubject(task.commits, events, filesByStep);
  const pullRequest = events.map(pullRequestTitle).find(Boolean);
  const changed = describeChanges(task.files, project);
  const request = task.asked ? asking?.opening?.text : undefined;
  const todo = startsCut || endsCut ? mainTodo(events) : undefined;
  const candidates = [
    ...(task.commits.length > 1 ? [pullRequest, subject] : [subject, pullRequest]),
    planHeading(events),
    todo && !namesOtherFile(todo, task.files) ? todo : undefined,
    startsCut ? changed : undefined,
    asking?.opening?.type === 'command' && /^\S+$/.test(request ?? '') ? `Run the command ${request}` : request,
    changed,
  ];
  for (const candidate of candidates) {
    const title = shortTitle(candidate ?? '');
    if (isTitle(title) && !onlyPoints(title)) return title;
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

export function tasksOf(session: Session, allTurns: Turn[] = readTurns(session.events)): Task[] {
  const filesByStep = filesByStepOf(session.changes);
  // What is written outside the project, such as the assistant's memory, makes no part of a turn a task.
  const workByStep = filesByStepOf(session.changes.filter(({ path }) => projectPath(path, session.project)));
  const housekeeping = housekeepingOf(session.events);
  const runs = groupTurns(allTurns, filesByStep);
  const pieces = withMarkersJoined(runs.flatMap((run) => piecesOf(run, workByStep)));
  const stretches = pieces.map(({ events }) => stretchOf(events));
  const figures = figuresOf(session, stretches);
  const standing = new Set(commitsOf(liveEvents(session.events)).map(({ step }) => step));
  const earlierSubjects = new Set<string>();
  return pieces.map((piece, index) => {
    const { events, turns, asking } = piece;
    const calls = events.filter(isToolCall);
    const answer = resultIn(withoutHousekeeping(upToResult(piece, filesByStep), housekeeping), filesByStep);
    const decided = [...turns.flatMap((turn) => turn.decision ?? []), ...events.flatMap(decisionsIn)];
    const commits = commitsOf(liveEvents(events));
    const asked = statesWork(asking, commits) ? quoteOf(asking?.opening, TASK_QUOTE_LENGTH) : null;
    const task = {
      ...(stretches[index] as Stretch),
      asked,
      followUps: followUpsIn(piece, workByStep, answer.quote).filter(
        ({ step }) => Number(step) > Number(asked?.step ?? 0),
      ),
      decided: decided.sort((a, b) => Number(a.step) - Number(b.step)),
      result: answer.quote,
      callsAfterResult: answer.callsAfter,
      turns: turns.flatMap(({ opening }) =>
        opening ? { step: opening.step, text: oneLine(opening.text, TITLE_LENGTH) || 'An image' } : [],
      ),
      commits,
      calls: calls.length,
      failures: calls.filter((call) => call.outcome === 'failed').length,
      ...(figures[index] as TaskFigures),
    };
    // A commit names the task that first made it, even if a later one amended or squashed it.
    const own = commits.filter(({ subject }) => !earlierSubjects.has(subject));
    for (const { subject } of own) earlierSubjects.add(subject);
    const title = titleOf(piece, { ...task, commits: own }, filesByStep, session.project);
    return { title, ...task, commits: commits.filter(({ step }) => standing.has(step)) };
  });
}
