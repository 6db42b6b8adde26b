import { countEdits } from '../changes/edit-counts.ts';
import { isStillChanged, isUncounted } from '../changes/hunks.ts';
import { measureTime, statsOf, sumCost, toMicroDollars } from '../cost/stats.ts';
import { liveEvents } from '../session/events.ts';
import { grouped } from '../session/grouped.ts';
import type { Session, Tokens } from '../session/types.ts';
import { positionAt, type Stretch } from '../tasks/turns.ts';
import { pathKey } from '../text/paths.ts';

export interface TaskFigures {
  /** The files that it changed. */
  files: string[];
  /** A file that only this task changed counts by its net diff, and a shared one edit by edit. Null if not known. */
  lines: { added: number; removed: number } | null;
  /** Times and costs add up to the session's. */
  activeMs: number | null;
  costUsd: number | null;
}

export const inputOf = (tokens: Tokens): number => tokens.input + tokens.cacheRead + tokens.cacheWrite;

export const totalTokens = (tokens: Tokens): number => inputOf(tokens) + tokens.output;

/** Spreads one total over requests, by their tokens. */
export function costShare(totalUsd: number, requests: Tokens[]): (request: Tokens) => number {
  const sizeOf = (request: Tokens): number => totalTokens(request) || 1;
  const size = requests.reduce((sum, request) => sum + sizeOf(request), 0);
  return (request) => (totalUsd * sizeOf(request)) / size;
}

/** The position of the task that holds a step. */
export const taskAt = (tasks: Stretch[], step: string): number =>
  Math.max(
    0,
    positionAt(tasks, step, (task) => task.step),
  );

/** What belongs to no step, such as the client's side requests or its own total, is spread by tokens. */
function costsOf(session: Session, tasks: Stretch[]): (number | null)[] {
  const { costUsd, costBasis } = statsOf(session);
  if (tasks.length === 1) return [costUsd];
  const placed = session.usage.filter(({ step }) => step);
  if (!placed.length) return tasks.map(() => null);
  const byTask = grouped(placed, ({ step }) => taskAt(tasks, step ?? ''));
  if (costUsd === null) return tasks.map((_, index) => sumCost(byTask.get(index) ?? []));
  const isPriced = costBasis === 'prices';
  const shareOf = costShare(costUsd - ((isPriced && sumCost(placed)) || 0), placed);
  return tasks.map((_, index) =>
    toMicroDollars(
      (byTask.get(index) ?? []).reduce((sum, each) => sum + shareOf(each) + ((isPriced && each.costUsd) || 0), 0),
    ),
  );
}

export function figuresOf(session: Session, tasks: Stretch[]): TaskFigures[] {
  const figures = costsOf(session, tasks).map(
    (costUsd): TaskFigures => ({ files: [], lines: { added: 0, removed: 0 }, activeMs: null, costUsd }),
  );
  const { activeMs } = measureTime(session.events, ({ step }, ms) => {
    const task = figures[taskAt(tasks, step)];
    if (task) task.activeMs = (task.activeMs ?? 0) + ms;
  });
  if (activeMs !== null) for (const task of figures) task.activeMs ??= 0;

  const edits = grouped(
    liveEvents(session.events).flatMap((event) =>
      'edits' in event ? (event.edits ?? []).map((edit) => ({ step: event.step, edit })) : [],
    ),
    ({ step, edit }) => `${step} ${pathKey(edit.path)}`,
  );
  for (const change of session.changes) {
    const stepsByTask = grouped(change.steps, (step) => taskAt(tasks, step));
    for (const [index, steps] of stepsByTask) {
      const task = figures[index];
      if (!task) continue;
      const own = steps.flatMap((step) => edits.get(`${step} ${pathKey(change.path)}`) ?? []).map(({ edit }) => edit);
      const isNew = (change.status === 'created' || change.status === 'written') && steps[0] === change.steps[0];
      const byEdits = () => (own.some(({ hunks }) => hunks.length) ? countEdits(own, isNew) : null);
      const lines = isUncounted(change) ? null : stepsByTask.size === 1 ? change : byEdits();
      task.files.push(change.path);
      task.lines = task.lines &&
        lines && { added: task.lines.added + lines.added, removed: task.lines.removed + lines.removed };
    }
  }
  // Edit by edit, a line that was rewritten counts each time, and a part would exceed the whole.
  const whole = (key: 'added' | 'removed'): number =>
    session.changes.reduce((sum, change) => sum + (isStillChanged(change) ? change[key] : 0), 0);
  const [added, removed] = [whole('added'), whole('removed')];
  for (const task of figures)
    if (task.lines && (task.lines.added > added || task.lines.removed > removed)) task.lines = null;
  return figures;
}
