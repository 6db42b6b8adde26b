import { string } from '@vibe-replay/model';
import { entriesIn, type Line, toLine } from './records.ts';

const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7/;
/** Codex writes a copied history at one go, with new times. A turn that really runs takes longer. */
const COPYING_MS = 1000;

export const startsTurn = ({ payload }: Line): boolean =>
  payload.type === 'task_started' || payload.type === 'turn_started';

/** The ids of the turns that a sub-agent's file repeats from its parent, told without the parent's file. */
export function inheritedTurns(path: string, threadId: string): string[] {
  const turns: string[] = [];
  let copiedAt = Number.NaN;
  let isDated = false;
  for (const { record } of entriesIn(path)) {
    if (!record) continue;
    const line = toLine(record);
    const time = Date.parse(line.time ?? '');
    const turn = startsTurn(line) || line.type === 'turn_context' ? string(line.payload.turn_id) : null;
    if (turn && turn !== turns.at(-1)) {
      // Ids of version 7 sort by the time at which they were made.
      isDated = UUID_V7.test(turn) && UUID_V7.test(threadId);
      if (isDated && turn > threadId) return turns;
      turns.push(turn);
    }
    if (turns.length) copiedAt ||= time;
    if (!isDated && time - copiedAt > COPYING_MS) break;
  }
  return isDated ? turns : turns.slice(0, -1);
}
