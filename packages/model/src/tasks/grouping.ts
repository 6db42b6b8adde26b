import { isMarker } from '../session/events.ts';
import { commitsOf } from '../story/commits.ts';
import { asksSomething } from './decisions.ts';
import { closingReply, type Turn } from './read-turns.ts';
import { isQuestion, opensWithAssent } from './words.ts';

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
const JOB_CALLS = 8;

const firstOf = (run: Run): Turn => run.turns[0] as Turn;
const lastOf = (run: Run): Turn => run.turns.at(-1) as Turn;
const textOf = (turn: Turn): string => turn.opening?.text.trim() ?? '';
const changes = (run: Run): boolean => run.files.size > 0 || run.isDelivered;
const isTalk = (run: Run): boolean => !changes(run) && run.calls < JOB_CALLS;
/** "OK, then do the first two" cannot be read without what came before. */
const leansBack = (turn: Turn): boolean => turn.continues || opensWithAssent(textOf(turn));

function runOf(turn: Turn, filesByStep: FilesByStep): Run {
  const files = new Set(turn.events.flatMap(({ step }) => filesByStep.get(Number(step)) ?? []));
  return { turns: [turn], files, calls: turn.calls, isDelivered: turn.delivers, asking: turn };
}

/** Of the turns that lead up to the work, an instruction is the request sooner than a question is. */
function takesOverRequest(run: Run, { asking }: Run): boolean {
  if (changes(run) || !asking.opening || asking.continues) return false;
  const held = textOf(run.asking);
  if (!held || run.asking.continues || (isTalk(run) && held.length < 10)) return true;
  return isTalk(run) && isQuestion(held) && (!leansBack(asking) || isQuestion(textOf(asking)));
}

function append(run: Run, next: Run): void {
  if (changes(next) && takesOverRequest(run, next)) run.asking = next.asking;
  else if (!run.asking.opening || run.asking.continues) run.asking = next.asking.continues ? run.asking : next.asking;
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

function pausesBetween(before: Run, run: Run): boolean {
  const from = lastOf(before).events.findLast(({ time }) => time)?.time;
  const to = firstOf(run).opening?.time;
  return !!from && !!to && Date.parse(to) - Date.parse(from) > LONG_PAUSE_MS;
}

/** One shared file, such as a manifest, does not make two large changes the same work. */
function sharesFiles(before: Run, run: Run): boolean {
  const [few, many] = before.files.size < run.files.size ? [before.files, run.files] : [run.files, before.files];
  const shared = [...few].filter((file) => many.has(file)).length;
  return shared > 0 && shared * 3 >= few.size;
}

/** A "yes" after a commit starts other work if it changes files, unless it only mends and pushes what was delivered. */
function onlyContinues(before: Run, run: Run): boolean {
  const turn = firstOf(run);
  if (!turn.continues) return false;
  return !before.isDelivered || !run.files.size || (turn.delivers && !commitsOf(turn.events).length);
}

/** Whether each run changes nothing itself, and leads up to one that does. */
function leadIns(runs: Run[]): boolean[] {
  const leads = runs.map(() => false);
  for (let index = runs.length - 2; index >= 0; index--) {
    const run = runs[index] as Run;
    const next = runs[index + 1] as Run;
    if (changes(run) || !(changes(next) || leads[index + 1])) continue;
    const reply = closingReply(lastOf(run));
    const isTakenUp = (!reply || asksSomething(reply)) && !pausesBetween(run, next);
    leads[index] = isTakenUp || leansBack(firstOf(next));
  }
  return leads;
}

function isSameWork(before: Run, run: Run): boolean {
  if (pausesBetween(before, run)) return false;
  if (before.isDelivered) return isTalk(run);
  if (!run.files.size || isTalk(before)) return true;
  return sharesFiles(before, run);
}

/** Which turns make up each task. */
export function groupTurns(turns: Turn[], filesByStep: FilesByStep): Run[] {
  const exchanges = joined(
    turns.map((turn) => runOf(turn, filesByStep)),
    onlyContinues,
  );
  const leads = leadIns(exchanges);
  const requests = joined(exchanges, (_before, _run, index) => !!leads[index - 1]);
  // A commit delivers the earlier work on its files too, however long ago that was.
  return joined(
    joined(requests, isSameWork),
    (before, run) => run.isDelivered && !before.isDelivered && sharesFiles(before, run),
  );
}
