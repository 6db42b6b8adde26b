import { mainStep } from '../session/events.ts';
import type { Task } from '../tasks/tasks.ts';
import { sizeOfRange } from './origins.ts';
import type { InSession } from './overview.ts';
import type { LineRange, Review, ReviewCommit } from './types.ts';

/** A task, with git's word on what came of it. */
export interface ReviewTask extends InSession<Task> {
  /** The range's commits that it made, or that hold its lines. Oldest first. */
  shas: string[];
  /** How many of the diff's added lines it wrote, outside generated files. */
  tracedLines: number;
}

export function withGitFigures(task: InSession<Task>, { commits, files }: Review): ReviewTask {
  const isOwn = ({ sessionId, step }: LineRange): boolean =>
    sessionId === task.sessionId &&
    mainStep(step ?? '') >= Number(task.step) &&
    mainStep(step ?? '') <= Number(task.lastStep);
  const own = files.flatMap(({ lines, generated }) => (generated ? [] : lines.filter(isOwn)));
  const holding = new Set(own.map(({ commit }) => commit));
  const made = ({ sha, subject }: ReviewCommit): boolean =>
    task.commits.some((commit) => (commit.sha && sha.startsWith(commit.sha)) || commit.subject === subject);
  return {
    ...task,
    shas: commits.filter((commit) => holding.has(commit.sha) || made(commit)).map(({ sha }) => sha),
    tracedLines: own.reduce((sum, range) => sum + (range.evidence === 'commit' ? 0 : sizeOfRange(range)), 0),
  };
}

/** The commits, merges aside, that no task accounts for. */
export function commitsWithoutTask(commits: ReviewCommit[], tasks: ReviewTask[]): ReviewCommit[] {
  const told = new Set(tasks.flatMap(({ shas }) => shas));
  return commits.filter(({ sha, isMerge }) => !isMerge && !told.has(sha));
}
