import { mainStep } from '../session/events.ts';
import { grouped } from '../session/grouped.ts';
import type { Task } from '../tasks/tasks.ts';
import { shortTitle } from '../tasks/title.ts';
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

/** One item of a pull request's description: some commits, and the tasks that led to just those. */
export interface Change {
  /** Git's subject where there is one commit, or the task is named after one. */
  title: string;
  commits: ReviewCommit[];
  tasks: ReviewTask[];
  tracedLines: number;
}

/** In git's order. Every commit that is no merge is in one, and a task that left nothing in the range is in none. */
export function changesOf(commits: ReviewCommit[], tasks: ReviewTask[]): Change[] {
  const delivered = tasks.filter(({ shas, tracedLines }) => shas.length || tracedLines);
  const ofTasks = [...grouped(delivered, ({ shas }) => shas.join()).values()].map((group): Change => {
    const [{ shas, title }] = group as [ReviewTask];
    const own = commits.filter(({ sha }) => shas.includes(sha));
    return {
      title: own.find(({ subject }) => own.length === 1 || shortTitle(subject) === title)?.subject ?? title,
      commits: own,
      tasks: group,
      tracedLines: group.reduce((sum, task) => sum + task.tracedLines, 0),
    };
  });
  const told = new Set(tasks.flatMap(({ shas }) => shas));
  const others = commits
    .filter(({ sha, isMerge }) => !isMerge && !told.has(sha))
    .map((commit): Change => ({ title: commit.subject, commits: [commit], tasks: [], tracedLines: 0 }));
  const placeOf = (change: Change): number => (change.commits[0] ? commits.indexOf(change.commits[0]) : commits.length);
  return [...ofTasks, ...others].sort((a, b) => placeOf(a) - placeOf(b));
}
