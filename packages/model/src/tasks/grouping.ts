import { isMarker } from '../session/events.ts';
import { asksSomething } from './decisions.ts';
import type { Turn } from './read-turns.ts';
import {
  append,
  changes,
  commitsIn,
  type FilesByStep,
  firstOf,
  hasPlan,
  hasPlanCall,
  isSteering,
  isTalk,
  lastOf,
  leansBack,
  movesOn,
  type Run,
  runOf,
  sharesSubject,
  textOf,
} from './runs.ts';
import { hasQuestion, isQuestion, sharedTerms } from './words.ts';

const LONG_PAUSE_MS = 60 * 60_000;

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

/** Whether a prompt corrects work that was broken off. Any does, if that had changed nothing yet. */
function steers(before: Run, run: Run): boolean {
  const turn = firstOf(run);
  if (!lastOf(before).isStopped || turn.opening?.type !== 'prompt' || pausesBetween(before, run)) return false;
  return !before.isDelivered && (isSteering(turn) || !(changes(before) || hasPlanCall(before)));
}

/** A "yes" after a commit starts other work if it changes files, unless it only mends and pushes what was delivered. */
function onlyContinues(before: Run, run: Run): boolean {
  const turn = firstOf(run);
  // A prompt that was broken off belongs with the words that follow it.
  if (lastOf(before).isRetyped || steers(before, run)) return true;
  if (!turn.continues) return false;
  return !before.isDelivered || !run.files.size || (turn.delivers && !turn.commits.length);
}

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
  // A commit with no edits of its own delivers the work before it, however old.
  if (commit && !run.files.size && before.files.size && !before.isDelivered) return true;
  if (pausesBetween(before, run)) return false;
  // A new plan is for other work than that which is done.
  if (before.files.size && !changes(run) && hasPlanCall(run)) return false;
  // A job that the record ends in is not talk, however few its calls so far.
  if (isTalk(run)) return !before.isDelivered || !run.calls || run.turns.some((turn) => turn.closing);
  // A push or a pull request with no commit of its own delivers the work before it.
  const isOwn = commit && !commitsIn(before).some(({ subject }) => subject === commit.subject);
  if (before.files.size && run.isDelivered && !run.files.size && !isOwn) return true;
  if (before.isDelivered) return false;
  // An errand that was run, unlike a question, leads up to nothing.
  const isErrand =
    lastOf(before).calls > 0 && lastOf(before).opening?.type === 'prompt' && !hasQuestion(textOf(lastOf(before)));
  if (isTalk(before)) return !isErrand || !movesOn(before, run);
  if (firstOf(run).responds) return true;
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
