import type { Commit } from '../story/commits.ts';
import { asksSomething } from './decisions.ts';
import type { Turn } from './read-turns.ts';
import { isQuestion, opensBare, opensWithAssent, sharesTerm, wordCount } from './words.ts';

/** The files that each step of the main thread changed, with its sub-agents. */
export type FilesByStep = Map<number, string[]>;

/** Turns that belong together. */
export interface Run {
  turns: Turn[];
  files: Set<string>;
  calls: number;
  /** Whether its last change was committed or pushed. */
  isDelivered: boolean;
  /** The turn that made the request. */
  asking: Turn;
}

/** With fewer calls and no edit, a turn is a question or a remark. With more it is a job, such as a review. */
export const JOB_CALLS = 8;
const TERSE_LENGTH = 8;
const LEANING_WORDS = 20;
const REMARK_WORDS = 5;
const STEERING_WORDS = 12;

export const firstOf = (run: Run): Turn => run.turns[0] as Turn;
export const lastOf = (run: Run): Turn => run.turns.at(-1) as Turn;
export const textOf = (turn: Turn): string => turn.opening?.text.trim() ?? '';
export const commitsIn = (run: Run): Commit[] => run.turns.flatMap(({ commits }) => commits);
export const changes = (run: Run): boolean => run.files.size > 0 || run.isDelivered;
export const isTalk = (run: Run): boolean => !changes(run) && run.calls < JOB_CALLS;
/** "OK, then do the first two" cannot be read without what came before. */
export const leansBack = (turn: Turn): boolean =>
  turn.continues || opensWithAssent(textOf(turn)) || opensBare(textOf(turn));
/** Some people open every prompt with "ok", so a long one can be read alone however it opens. */
const standsAlone = (turn: Turn): boolean => !leansBack(turn) || wordCount(textOf(turn)) > LEANING_WORDS;
/** After an interruption, so few words correct the work and do not replace it. */
export const isSteering = (turn: Turn): boolean => wordCount(textOf(turn)) <= STEERING_WORDS;
export const sharesSubject = (before: Run, run: Run): boolean =>
  [before.asking, lastOf(before)].some((turn) => sharesTerm(textOf(turn), textOf(firstOf(run))));

export const hasPlanCall = (run: Run): boolean =>
  run.turns.some(({ events }) => events.some((event) => event.type === 'tool' && event.kind === 'plan'));

/** A plan comes through a tool, or as a reply that is a document with a title. */
export const hasPlan = (run: Run): boolean =>
  hasPlanCall(run) || run.turns.some(({ reply }) => reply?.text.startsWith('# '));

/** Whether the assistant had finished, and the user turned to another subject. */
export function movesOn(before: Run, run: Run): boolean {
  const { closing } = lastOf(before);
  const isOver = !!closing && !asksSomething(closing) && !hasPlan(before);
  return isOver && standsAlone(run.asking) && !sharesSubject(before, run);
}

/** The file of each edit in a turn. */
export const changedBy = ({ events }: Turn, filesByStep: FilesByStep): string[] =>
  events.flatMap(({ step }) => filesByStep.get(Number(step)) ?? []);

export function runOf(turn: Turn, filesByStep: FilesByStep): Run {
  const files = new Set(changedBy(turn, filesByStep));
  return { turns: [turn], files, calls: turn.calls, isDelivered: turn.delivers, asking: turn };
}

/** Whether a later turn states the request better than the turns that led up to it. */
function takesOverRequest(run: Run, next: Run): boolean {
  const { asking } = next;
  if (changes(run) || !asking.opening || asking.continues) return false;
  if (!run.asking.opening || run.asking.continues || run.asking.isRetyped) return true;
  const [held, later] = [textOf(run.asking), textOf(asking)];
  const isCommand = run.asking.opening.type === 'command';
  if (lastOf(run).isStopped && !isCommand && isSteering(asking)) {
    // A prompt that was taken back before any work gives way, unless the next only brings its picture.
    return !run.calls && changes(next) && asking.opening.images.length === 0 && !sharesSubject(run, next);
  }
  // The instruction that led to the changes is the request sooner than a question, or a bare command, before it.
  const instructs = !isQuestion(later) || (isCommand && asking === lastOf(next));
  const isWeak = isCommand ? !/\s/.test(held) : isQuestion(held.split('\n', 1).join());
  if ((changes(next) || hasPlan(next)) && standsAlone(asking) && instructs && isWeak) return true;
  if (!isTalk(run)) return false;
  // A setting or a greeting asks for nothing.
  if (!/\s/.test(held) && held.length < TERSE_LENGTH) return true;
  if (isCommand) return asking.opening.type === 'command' || (!/\s/.test(held) && !run.asking.calls && next.calls > 0);
  if (asking.opening.type === 'command' && changes(next)) return true;
  // A remark, or a small job that was done and reported, is not the request for changes on another subject.
  const isRemark = !run.calls && wordCount(held) <= REMARK_WORDS && !isQuestion(held);
  if (changes(next) && (isRemark ? standsAlone(asking) : movesOn(run, next))) return true;
  // Of two questions the later one is, unless it only answers the assistant's with another.
  const asksBack = asksSomething(lastOf(run).closing) && !leansBack(asking);
  return changes(next) && isQuestion(held) && isQuestion(later) && !asksBack;
}

export function append(run: Run, next: Run): void {
  if (takesOverRequest(run, next)) run.asking = next.asking;
  for (const turn of next.turns) run.turns.push(turn);
  for (const file of next.files) run.files.add(file);
  run.calls += next.calls;
  if (changes(next)) run.isDelivered = next.isDelivered;
}
