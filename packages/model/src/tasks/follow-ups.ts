import { actionsIn } from '../checks/shell-call.ts';
import { isRisk } from '../session/actions.ts';
import type { Command, Prompt, SessionEvent } from '../session/types.ts';
import type { Piece } from './pieces.ts';
import { type Quote, quoteOf, TASK_QUOTE_LENGTH } from './quote.ts';
import { type FilesByStep, JOB_CALLS } from './runs.ts';
import { isBare, isQuestion, wordCount } from './words.ts';

/** In the middle of the work, "Are we there yet?" only nudges. */
const NUDGE_WORDS = 5;

const isNudge = (text: string): boolean => isQuestion(text) && wordCount(text) <= NUDGE_WORDS;

/**
 * The prompts of a task that mattered, mid-turn ones too. Such a prompt has words of its own, and was the last before
 * a change, a risky command or the result. Or it set off a job, or work that the task never reported.
 */
export function followUpsIn({ events, turns }: Piece, filesByStep: FilesByStep, result: Quote | null): Quote[] {
  const openings = new Map(turns.map((turn) => [turn.opening?.step, turn]));
  const matters = (event: SessionEvent): boolean =>
    filesByStep.has(Number(event.step)) || event.step === result?.step || actionsIn(event).some(isRisk);
  const found = new Set<Prompt | Command>();
  let standing: Prompt | Command | null = null;
  for (const event of events) {
    const turn = openings.get(event.step);
    if (turn?.opening) {
      const { opening, continues, followsStop, calls, closing, delivers } = turn;
      standing = continues || isBare(opening.text) || (followsStop && isNudge(opening.text)) ? null : opening;
      const isLeftOpen = turn === turns.at(-1) && !closing && calls > 0;
      if (standing && ((calls >= JOB_CALLS && !delivers) || isLeftOpen)) found.add(standing);
    } else if (event.type === 'prompt') {
      if (!isBare(event.text) && !isNudge(event.text)) standing = event;
    } else if (standing && matters(event)) found.add(standing);
  }
  return [...found].flatMap((prompt) => quoteOf(prompt, TASK_QUOTE_LENGTH) ?? []);
}
