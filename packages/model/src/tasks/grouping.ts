import { isMarker } from '../session/events.ts';
import type { Commit } from '../story/commits.ts';
import { asksSomething } from './decisions.ts';
import type { Turn } from './read-turns.ts';
import { isQuestion, opensBare, opensWithAssent, sharedTerms, sharesTerm, wordCount } from './words.ts';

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

const LONG_PAUSE_MS = 60 * 60_000;
/** With fewer calls and no edit, a turn is a question or a remark. With more it is a job, such as a review. */
export const JOB_CALLS = 8;
const TERSE_LENGTH = 8;
const STEERING_WORDS = 12;
const LEANING_WORDS = 20;

const firstOf = (run: Run): Turn => run.turns[0] as Turn;
const lastOf = (run: Run): Turn => run.turns.at(-1) as Turn;
const textOf = (turn: Turn): string => turn.opening?.text.trim() ?? '';
const commitsIn = (run: Run): Commit[] => run.turns.flatMap(({ commits }) => commits);
const changes = (run: Run): boolean => run.files.size > 0 || run.isDelivered;
const isTalk = (run: Run): boolean => !changes(run) && run.calls < JOB_CALLS;
/** "OK, then do the first two" cannot be read without what came before. */
const leansBack = (turn: Turn): boolean => turn.continues || opensWithAssent(textOf(turn)) || opensBare(textOf(turn));
/** Some people open every prompt with "ok", so a long one can be read alone however it opens. */
const standsAlone = (turn: Turn): boolean => !leansBack(turn) || wordCount(textOf(turn)) > LEANING_WORDS;
const sharesSubject = (before: Run, run: Run): boolean =>
  [before.asking, lastOf(before)].some((turn) => sharesTerm(textOf(turn), textOf(firstOf(run))));

/** The file of each edit in a turn. */
export const changedBy = ({ events }: Turn, filesByStep: FilesByStep): string[] =>
  events.flatMap(({ step }) => filesByStep.get(Number(step)) ?? []);

function runOf(turn: Turn, filesByStep: FilesByStep): Run {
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
  // The instruction that led to the changes is the request sooner than a question, or a bare command, before it.
  const instructs = !isQuestion(later) || (isCommand && asking === lastOf(next));
  const isWeak = isCommand ? !/\s/.test(held) : isQuestion(held.split('\n', 1).join());
  if (changes(next) && standsAlone(asking) && instructs && isWeak) return true;
  if (!isTalk(run)) return false;
  // A setting or a greeting asks for nothing.
  if (!/\s/.test(held) && held.length < TERSE_LENGTH) return true;
  if (isCommand) return asking.opening.type === 'command' || (!/\s/.test(held) && !run.asking.calls && next.calls > 0);
  // A remark, or a small job that was done and reported, is not the request for changes on another subject.
  const isOver = !!lastOf(run).closing && !asksSomething(lastOf(run).closing) && !hasPlan(run);
  if (isOver && changes(next) && standsAlone(asking) && !sharesSubject(run, next)) return true;
  // Of two questions the later one is, unless it only answers the assistant's with another.
  const asksBack = asksSomething(lastOf(run).closing) && !leansBack(asking);
  return changes(next) && isQuestion(held) && isQuestion(later) && !asksBack;
}

function append(run: Run, next: Run): void {
  if (takesOverRequest(run, next)) run.asking = next.asking;
  for (const turn of next.turns) run.turns.push(turn);
  for (const file of next.files) run.files.add(file);
  run.calls += next.calls;
  if (changes(next)) run.isDelivered = next.isDelivered;
}

/** Appends each run to the one before it wherever `belongs` says so. Nothing is joined across steps that were left out. */
function joined(runs: Run[], belongs: (before: Run, run: Run, index: number) => boolean): Run[] {
  const result: Run[] = [];
  for (const [index, run] of runs.entries()) {
    const before = result.at(-1);
    const isOpen = before && !firstOf(run).isGap && !lastOf(before).events.every(isMarker);
    if (isOpen && belongs(before, run, index)) append(before, run);
    else result.push(run);
  }
  return result;
}

/** Joins each run that has its flag set with the next. */
const joinedOnward = (runs: Run[], flags: boolean[]): Run[] =>
  joined(runs, (_before, _run, index) => !!flags[index - 1]);

function pausesBetween(before: Run, run: Run): boolean {
  const from = lastOf(before).events.findLast(({ time }) => time)?.time;
  const to = firstOf(run).opening?.time;
  return !!from && !!to && Date.parse(to) - Date.parse(from) > LONG_PAUSE_MS;
}

/** One shared file, such as a manifest, does not make two large changes the same work. */
function sharesFiles(one: Set<string>, other: Set<string>): boolean {
  const few = one.size < other.size ? one : other;
  const many = few === one ? other : one;
  const shared = [...few].filter((file) => many.has(file)).length;
  return shared > 0 && shared * 3 >= few.size;
}

/** A few words after an interruption correct the work, and do not replace it. */
function steers(before: Run, run: Run): boolean {
  const turn = firstOf(run);
  if (!turn.followsStop || turn.opening?.type !== 'prompt' || pausesBetween(before, run)) return false;
  return !before.isDelivered && wordCount(textOf(turn)) <= STEERING_WORDS;
}

/** A "yes" after a commit starts other work if it changes files, unless it only mends and pushes what was delivered. */
function onlyContinues(before: Run, run: Run): boolean {
  const turn = firstOf(run);
  // A prompt that was broken off belongs with the words that follow it.
  if (lastOf(before).isRetyped || steers(before, run)) return true;
  if (!turn.continues) return false;
  return !before.isDelivered || !run.files.size || (turn.delivers && !turn.commits.length);
}

const hasPlanCall = (run: Run): boolean =>
  run.turns.some(({ events }) => events.some((event) => event.type === 'tool' && event.kind === 'plan'));

/** A plan comes through a tool, or as a reply that is a document with a title. */
const hasPlan = (run: Run): boolean => hasPlanCall(run) || run.turns.some(({ reply }) => reply?.text.startsWith('# '));

/** Whether each run is a plan, or a remark on one, that a later "go ahead" set in motion. */
function approvedPlans(runs: Run[]): boolean[] {
  const approved = runs.map(() => false);
  let plan = -1;
  for (const [index, run] of runs.entries()) {
    if (plan >= 0 && changes(run) && run.turns.some((turn) => turn.continues)) approved.fill(true, plan, index);
    if (!changes(run) && hasPlan(run)) plan = index;
    else if (!isTalk(run)) plan = -1;
  }
  return approved;
}

/** Whether each run changes nothing itself, and leads up to one that does. */
function leadIns(runs: Run[]): boolean[] {
  const leads = approvedPlans(runs);
  for (let index = runs.length - 2; index >= 0; index--) {
    const run = runs[index] as Run;
    const next = runs[index + 1] as Run;
    if (leads[index] || changes(run) || !(changes(next) || leads[index + 1])) continue;
    const isTakenUp = !pausesBetween(run, next) && (asksSomething(lastOf(run).closing) || sharesSubject(run, next));
    leads[index] = isTakenUp || leansBack(firstOf(next));
  }
  return leads;
}

/** Whether a commit's subject names the uncommitted work before it, more than the request that it came with. */
function namesEarlierWork(subject: string, before: Run, run: Run): boolean {
  if (before.isDelivered || isTalk(before)) return false;
  const [earlier, own] = [sharedTerms(subject, textOf(before.asking)), sharedTerms(subject, textOf(run.asking))];
  // A question that is put in the middle of a job, and has nothing to do with the commit, did not ask for it.
  if (!before.files.size) return earlier > 0 && !own && isQuestion(textOf(run.asking));
  return earlier > Math.max(1, own);
}

function isSameWork(before: Run, run: Run): boolean {
  const [commit] = commitsIn(run);
  if (commit && (commit.amends || namesEarlierWork(commit.subject, before, run))) return true;
  if (pausesBetween(before, run)) return false;
  // A new plan is for other work than that which is done.
  if (before.files.size && !changes(run) && hasPlanCall(run)) return false;
  // A job that the record ends in is not talk, however few its calls so far.
  if (isTalk(run)) return !before.isDelivered || !run.calls || run.turns.some((turn) => turn.closing);
  // A push or a pull request with no commit of its own delivers the work before it.
  const isOwn = commit && !commitsIn(before).some(({ subject }) => subject === commit.subject);
  if (before.files.size && run.isDelivered && !run.files.size && !isOwn) return true;
  if (before.isDelivered) return false;
  if (isTalk(before) || firstOf(run).responds) return true;
  // Whether a job led up to changes was settled by the turn just before them.
  if (!before.files.size) return !run.files.size && sharesSubject(before, run);
  return !run.files.size || sharesFiles(before.files, run.files);
}

/** Whether each run is delivered by a later one: a commit takes in earlier work on its files, however old. */
function deliveredLater(runs: Run[]): boolean[] {
  const later = runs.map(() => false);
  let files = new Set<string>();
  for (let index = runs.length - 1; index >= 0; index--) {
    const run = runs[index] as Run;
    const isTakenIn = (each: Run | undefined): boolean => !!each && !each.isDelivered && sharesFiles(each.files, files);
    // A change between two parts of that work is committed with them.
    later[index] = isTakenIn(run) || (!run.isDelivered && run.files.size > 0 && isTakenIn(runs[index - 1]));
    if (!later[index]) files = new Set();
    if (later[index] || run.isDelivered) for (const file of run.files) files.add(file);
  }
  return later;
}

/** Which turns make up each task. */
export function groupTurns(turns: Turn[], filesByStep: FilesByStep): Run[] {
  const exchanges = joined(
    turns.map((turn) => runOf(turn, filesByStep)),
    onlyContinues,
  );
  const requests = joinedOnward(exchanges, leadIns(exchanges));
  const works = joined(requests, isSameWork);
  return joinedOnward(works, deliveredLater(works));
}
