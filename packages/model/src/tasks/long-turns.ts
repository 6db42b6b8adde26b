import { isToolCall, wentWrong } from '../session/events.ts';
import type { SessionEvent } from '../session/types.ts';
import { commitsOf } from '../story/commits.ts';
import { delivers } from './delivery.ts';
import type { FilesByStep } from './runs.ts';

const LONG_CALLS = 30;
const FEWEST_CALLS = 10;

/** The positions after each commit. Its push, its amends and the reply that reports it belong with it. */
function afterCommits(turn: SessionEvent[], filesByStep: FilesByStep): number[] {
  const cuts: number[] = [];
  let isUnchanged = false;
  for (const [index, event] of turn.entries()) {
    const commit = commitsOf([event]).find(({ isRebased }) => !isRebased);
    if (commit?.amends || (!commit && isUnchanged && delivers(event))) cuts.splice(-1, 1, index + 1);
    else if (commit) cuts.push(index + 1);
    isUnchanged = !!commit || (isUnchanged && !filesByStep.has(Number(event.step)));
  }
  return cuts;
}

/** The to-do that each call finished, by position. */
function finishedTodos(events: SessionEvent[]): Map<number, string> {
  const finished = new Map<number, string>();
  let done: Set<string> | undefined;
  events.forEach((event, index) => {
    if (event.type !== 'tool' || event.kind !== 'todo' || wentWrong(event)) return;
    const now = event.todos.filter((todo) => todo.status === 'done').map((todo) => todo.text);
    // With no earlier list in sight, the item that the call changed, or else the last one done, is the new one.
    const text = done
      ? now.findLast((each) => !done?.has(each))
      : (event.todos[event.changed ?? -1]?.text ?? now.at(-1));
    if (text && now.includes(text)) finished.set(index, text);
    done = new Set(now);
  });
  return finished;
}

/** For each position, how many events before it pass a test, or the sum of what they measure. */
function countsBefore(events: SessionEvent[], test: (event: SessionEvent) => boolean | number): number[] {
  const counts = [0];
  for (const event of events) counts.push((counts.at(-1) ?? 0) + Number(test(event)));
  return counts;
}

function sizeOfEdits(event: SessionEvent): number {
  const edits = (event.type === 'tool' && 'edits' in event && !wentWrong(event) && event.edits) || [];
  return edits.flatMap(({ hunks }) => hunks).reduce((size, { diff }) => size + diff.length, edits.length);
}

/** Of the to-dos that were finished, the last that followed the largest edits. "Run the tests" follows few. */
export function mainTodo(events: SessionEvent[]): string | undefined {
  const edits = countsBefore(events, sizeOfEdits);
  let main = { text: undefined as string | undefined, edits: 0 };
  let start = 0;
  for (const [end, text] of finishedTodos(events)) {
    const own = (edits[end] ?? 0) - (edits[start] ?? 0);
    if (own >= main.edits) main = { text, edits: own };
    start = end;
  }
  return main.text;
}

/** Where a long turn starts another task: after a commit or, in work that is never committed, a finished to-do. */
export function cutsIn(turn: SessionEvent[], filesByStep: FilesByStep, isCommitted: boolean): SessionEvent[] {
  if (turn.filter(isToolCall).length <= LONG_CALLS) return [];
  const calls = countsBefore(turn, isToolCall);
  const work = countsBefore(turn, (event) => filesByStep.has(Number(event.step)) || commitsOf([event]).length > 0);
  const isTask = (start: number, end: number): boolean =>
    (calls[end] ?? 0) - (calls[start] ?? 0) >= FEWEST_CALLS && work[end] !== work[start];
  const points = isCommitted ? afterCommits(turn, filesByStep) : [...finishedTodos(turn).keys()].map((at) => at + 1);
  const cuts: number[] = [];
  for (const point of points) if (isTask(cuts.at(-1) ?? 0, point) && isTask(point, turn.length)) cuts.push(point);
  return cuts.flatMap((cut) => turn[cut] ?? []);
}
