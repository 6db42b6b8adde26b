import { isToolCall, wentWrong } from '../session/events.ts';
import type { SessionEvent } from '../session/types.ts';
import { baseName } from '../text/paths.ts';
import { oneLine } from '../text/text.ts';
import { checkRunOf } from './check-runs.ts';
import { commitOf, commitsOf, isPush } from './commits.ts';

export interface Chapter {
  title: string;
  step: string;
  lastStep: string;
  calls: number;
  failures: number;
  /** What opened the turn that the chapter is part of. */
  prompt: { step: string; text: string } | null;
}

const TITLE_LENGTH = 120;
const LONG_CALLS = 30;
const VERY_LONG_CALLS = 70;
const FEWEST_CALLS = 10;

export function opensTurn(event: SessionEvent, next: SessionEvent | undefined): boolean {
  if (event.type === 'notice') return !!event.span?.turns;
  if (event.type === 'prompt') return !event.midTurn;
  // A command opens a turn only if the assistant answered it.
  return event.type === 'command' && ['reply', 'thinking', 'tool'].includes(next?.type ?? '');
}

/** A turn is a prompt and what follows it. Whatever precedes the first prompt belongs to the first turn. */
export function turnsOf(events: SessionEvent[]): SessionEvent[][] {
  const starts = events.flatMap((event, index) => (opensTurn(event, events[index + 1]) ? [index] : []));
  starts[0] = 0;
  return events.length ? starts.map((start, index) => events.slice(start, starts[index + 1])) : [];
}

/** Gives the positions before which a piece may be cut. */
type CutPoints = (piece: SessionEvent[]) => number[];

const after = (piece: SessionEvent[], test: (event: SessionEvent, index: number) => boolean): number[] =>
  piece.flatMap((event, index) => (test(event, index) ? [index + 1] : []));

/** A commit's push belongs with it, and an amend moves the cut. */
const afterCommits: CutPoints = (piece) => {
  const cuts: number[] = [];
  let awaitsPush = false;
  piece.forEach((event, index) => {
    const commit = commitOf(event);
    if (commit?.amends || (!commit && awaitsPush && isPush(event))) cuts.splice(-1, 1, index + 1);
    else if (commit) cuts.push(index + 1);
    // A push after further edits is no longer this commit's.
    awaitsPush = !!commit || (awaitsPush && !(event.type === 'tool' && event.kind === 'edit'));
  });
  return cuts;
};

/** The to-do that each call finished, by position. */
function finishedTodos(piece: SessionEvent[]): Map<number, string> {
  const finished = new Map<number, string>();
  let done: Set<string> | undefined;
  piece.forEach((event, index) => {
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

const everySoManyCalls: CutPoints = (piece) =>
  after(piece, isToolCall).filter((_, index) => (index + 1) % LONG_CALLS === 0);

/** Tried in order, each on the pieces that are still longer than its number of calls. */
const RULES: [longerThan: number, points: CutPoints][] = [
  [LONG_CALLS, afterCommits],
  [LONG_CALLS, (piece) => [...finishedTodos(piece).keys()].map((index) => index + 1)],
  [VERY_LONG_CALLS, (piece) => after(piece, (_, index) => piece[index + 1]?.type === 'compaction')],
  [VERY_LONG_CALLS, (piece) => after(piece, (event) => !!checkRunOf(event)?.succeeded.includes('test'))],
  [VERY_LONG_CALLS, everySoManyCalls],
];

function cut(piece: SessionEvent[], [longerThan, points]: (typeof RULES)[number]): SessionEvent[][] {
  const callsBefore = [0];
  for (const event of piece) callsBefore.push((callsBefore.at(-1) ?? 0) + Number(isToolCall(event)));
  const calls = (start: number, end: number): number => (callsBefore[end] ?? 0) - (callsBefore[start] ?? 0);
  const starts = [0];
  for (const point of calls(0, piece.length) > longerThan ? points(piece) : []) {
    if (calls(starts.at(-1) ?? 0, point) >= FEWEST_CALLS && calls(point, piece.length) >= FEWEST_CALLS)
      starts.push(point);
  }
  return starts.map((start, index) => piece.slice(start, starts[index + 1]));
}

function mostEditedFile(piece: SessionEvent[]): string | undefined {
  const counts = new Map<string, number>();
  for (const event of piece) {
    if (event.type !== 'tool' || event.kind !== 'edit' || wentWrong(event)) continue;
    for (const { path } of event.edits) counts.set(path, (counts.get(path) ?? 0) + 1);
  }
  const [path] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return path && `Work on ${baseName(path)}`;
}

function titleOf(piece: SessionEvent[], prompt: string | undefined, isWholeTurn: boolean): string {
  const subject = commitsOf(piece).at(-1)?.subject;
  // A short turn reads best under the words that asked for it.
  if (isWholeTurn && prompt && piece.filter(isToolCall).length <= LONG_CALLS) return prompt;
  const todo = isWholeTurn ? undefined : [...finishedTodos(piece).values()].at(-1);
  return (
    subject ||
    (todo && oneLine(todo, TITLE_LENGTH)) ||
    prompt ||
    mostEditedFile(piece) ||
    (isWholeTurn ? 'Untitled' : 'Continued')
  );
}

/** Each turn is a chapter. A long one is cut where a piece of work ends. */
export function chaptersOf(events: SessionEvent[]): Chapter[] {
  return turnsOf(events).flatMap((turn) => {
    const opening = turn.find((event, index) => opensTurn(event, turn[index + 1]));
    const prompt =
      opening && 'text' in opening
        ? { step: opening.step, text: oneLine(opening.text, TITLE_LENGTH) || 'An image' }
        : null;
    const pieces = RULES.reduce((all, rule) => all.flatMap((piece) => cut(piece, rule)), [turn]);
    return pieces.map((piece, index) => {
      const calls = piece.filter(isToolCall);
      return {
        title: titleOf(piece, index === 0 ? prompt?.text : undefined, pieces.length === 1),
        step: piece[0]?.step ?? '',
        lastStep: piece.at(-1)?.step ?? '',
        calls: calls.length,
        failures: calls.filter((call) => call.outcome === 'failed').length,
        prompt,
      };
    });
  });
}

/** The position of the chapter that holds a step. */
export function chapterAt(chapters: Chapter[], step: string): number {
  const main = Number.parseInt(step, 10);
  let [low, high] = [0, chapters.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (Number(chapters[middle]?.step) <= main) low = middle;
    else high = middle - 1;
  }
  return low;
}
