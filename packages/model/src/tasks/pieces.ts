import { isMarker } from '../session/events.ts';
import type { SessionEvent } from '../session/types.ts';
import { cutsIn } from './long-turns.ts';
import type { Turn } from './read-turns.ts';
import { changedBy, type FilesByStep, JOB_CALLS, type Run } from './runs.ts';
import { isQuestion } from './words.ts';

/** The events of one task, which are a run of turns or a part of one. */
export interface Piece {
  events: SessionEvent[];
  turns: Turn[];
  asking: Turn | undefined;
  /** Whether it starts, or ends, in the middle of a turn. */
  startsCut: boolean;
  endsCut: boolean;
}

export function piecesOf(run: Run, filesByStep: FilesByStep): Piece[] {
  const isCommitted = run.turns.some((turn) => turn.delivers);
  const pieces: Piece[] = [];
  let piece: Piece = { events: [], turns: [], asking: run.asking, startsCut: false, endsCut: false };
  let asking = run.asking;
  for (const turn of run.turns) {
    // A turn that only commits the run's earlier changes is no work of its own.
    const onlyCommits = run.files.size > 0 && !changedBy(turn, filesByStep).length;
    const cuts = new Set(onlyCommits ? [] : cutsIn(turn.events, filesByStep, isCommitted));
    const isAside = isQuestion(turn.opening?.text ?? '') && turn.calls < JOB_CALLS;
    if (!turn.continues && !isAside && Number(turn.events[0]?.step) > Number(asking.events[0]?.step)) asking = turn;
    // A turn that is several tasks does not share its first with the job before it.
    const followsJob = (): boolean =>
      piece.turns.reduce((calls, each) => calls + each.calls, 0) >= JOB_CALLS ||
      piece.events.some(({ step }) => filesByStep.has(Number(step)));
    if (cuts.size && asking === turn && piece.asking !== turn && followsJob()) {
      pieces.push(piece);
      piece = { events: [], turns: [], asking, startsCut: false, endsCut: false };
    }
    piece.turns.push(turn);
    for (const event of turn.events) {
      if (cuts.has(event)) {
        pieces.push({ ...piece, endsCut: true });
        piece = { events: [], turns: [], asking, startsCut: true, endsCut: false };
      }
      piece.events.push(event);
    }
  }
  return [...pieces, piece];
}

/** A marker that stands alone is no task. It goes with the task before it, or else the one after. */
export function withMarkersJoined(pieces: Piece[]): Piece[] {
  const kept: Piece[] = [];
  for (const piece of pieces) {
    const before = kept.at(-1);
    if (before && piece.events.every(isMarker)) before.events.push(...piece.events);
    else if (before?.events.every(isMarker)) kept[0] = { ...piece, events: [...before.events, ...piece.events] };
    else kept.push(piece);
  }
  return kept;
}
