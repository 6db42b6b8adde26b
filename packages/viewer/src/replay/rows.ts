import { depthOf } from '@vibe-replay/model';
import { MARKS, type StepIndex } from '@vibe-replay/replay-file';

/** One entry of the step list. */
export interface Row {
  /** Also names the row's fold. */
  key: string;
  /** `group` stands for consecutive reads and searches; `end` closes the nested steps of the event at `at`. */
  kind: 'event' | 'group' | 'end';
  /** The position of its event, or first event, in reading order. */
  at: number;
  /** How many events it stands for. */
  count: number;
  step: string;
  depth: number;
  inGroup?: boolean;
}

export const groupKey = (step: string): string => `group ${step}`;
export const endKey = (step: string): string => `end ${step}`;

const isLookup = (mark: string | undefined): boolean => mark === MARKS.read || mark === MARKS.search;

/** The positions from `start` up to `end` of the run of reads and searches around one. Failures have other marks. */
export function lookupRun({ steps, marks }: StepIndex, at: number): { start: number; end: number } {
  const depth = depthOf(steps[at] ?? '');
  const belongs = (index: number): boolean => isLookup(marks[index]) && depthOf(steps[index] ?? '') === depth;
  let [start, end] = [at, at + 1];
  if (belongs(at)) {
    while (belongs(start - 1)) start--;
    while (belongs(end)) end++;
  }
  return { start, end };
}

export type Filter = 'everything' | 'conversation' | 'edits' | 'failures';

/** Every filter keeps what the user typed, so that each step it shows has its reason above it. */
const SPOKEN: string[] = [MARKS.prompt, MARKS.command];
const KEPT: Record<Exclude<Filter, 'everything'>, string[]> = {
  conversation: [MARKS.reply],
  edits: [MARKS.edit],
  failures: [MARKS.failed, MARKS.stopped],
};

/** Edits and failures are lifted out of sub-agents. Abandoned branches are left out. `trouble` counts as failure. */
export function filteredRows({ steps, marks }: StepIndex, filter: keyof typeof KEPT, trouble: Set<string>): Row[] {
  let abandoned: string | null = null;
  return steps.flatMap((step, at): Row[] => {
    const mark = marks[at] ?? '';
    if (abandoned && step.startsWith(abandoned)) return [];
    abandoned = mark === MARKS.abandoned ? `${step}.` : null;
    const isMain = !step.includes('.');
    const kept =
      SPOKEN.includes(mark) ||
      (KEPT[filter].includes(mark) && (isMain || filter !== 'conversation')) ||
      (filter === 'failures' && trouble.has(step));
    return kept ? [{ key: step, kind: 'event', at, count: 1, step, depth: isMain ? 0 : 1 }] : [];
  });
}

/** The rows to show, given which folds are open. */
export function rowsOf(index: StepIndex, isOpen: (key: string, at: number) => boolean): Row[] {
  const { steps, folds } = index;
  const rows: Row[] = [];
  const parents: Row[] = [];
  const closeParents = (depth: number): void => {
    for (const parent of parents.splice(depth).reverse())
      rows.push({ ...parent, kind: 'end', key: endKey(parent.step) });
  };
  const eventRow = (at: number, depth: number): Row => {
    const step = steps[at] ?? '';
    return { key: step, kind: 'event', at, count: 1, step, depth };
  };
  for (let at = 0; at < steps.length; at++) {
    const depth = depthOf(steps[at] ?? '');
    if (depth > parents.length) continue;
    if (depth < parents.length) closeParents(depth);
    const row = eventRow(at, depth);
    const end = isLookup(index.marks[at]) ? lookupRun(index, at).end : at + 1;
    if (end - at === 1) {
      rows.push(row);
      if (folds[row.step] && isOpen(row.key, at)) parents.push(row);
      continue;
    }
    const key = groupKey(row.step);
    rows.push({ ...row, key, kind: 'group', count: end - at });
    if (isOpen(key, at))
      for (let member = at; member < end; member++) rows.push({ ...eventRow(member, depth), inGroup: true });
    at = end - 1;
  }
  closeParents(0);
  return rows;
}
