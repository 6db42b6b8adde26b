import { actionsIn } from '../checks/shell-call.ts';
import { isRisk } from '../session/actions.ts';
import type { Command, Prompt, SessionEvent } from '../session/types.ts';
import type { Piece } from './pieces.ts';
import { type Quote, quoteOf, TASK_QUOTE_LENGTH } from './quote.ts';
import type { FilesByStep } from './runs.ts';
import { isBare, isQuestion, wordCount } from './words.ts';

const FEW_WORDS = 5;

/** In the middle of the work, "Are we there yet?" only nudges. */
const isNudge = (text: string): boolean => isQuestion(text) && wordCount(text) <= FEW_WORDS;
const isStatement = (text: string): boolean => !isQuestion(text) && wordCount(text) > FEW_WORDS;

/**
 * The prompts of a task that have words of their own, mid-turn ones too. A question or a few words count only where
 * a change, a risky command or the result followed, or where they were never answered.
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
      const { opening, continues, isRetyped, followsStop, closing } = turn;
      const isEmpty = continues || isRetyped || isBare(opening.text) || (followsStop && isNudge(opening.text));
      standing = isEmpty ? null : opening;
      if (standing && (isStatement(standing.text) || (turn === turns.at(-1) && !closing))) found.add(standing);
    } else if (event.type === 'prompt' && !isBare(event.text) && !isNudge(event.text)) {
      standing = event;
      if (isStatement(event.text)) found.add(event);
    } else if (standing && matters(event)) found.add(standing);
  }
  return [...found].flatMap((prompt) => quoteOf(prompt, TASK_QUOTE_LENGTH) ?? []);
}
