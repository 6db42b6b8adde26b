import type { Command, Prompt } from '../session/types.ts';
import type { Piece } from './pieces.ts';
import { type Quote, quoteOf, TASK_QUOTE_LENGTH } from './quote.ts';
import type { FilesByStep } from './runs.ts';
import { isBare, isQuestion, wordCount } from './words.ts';

/** "Are we there yet?" only nudges. */
const NUDGE_WORDS = 5;

const saysNothing = ({ text }: Prompt | Command): boolean =>
  isBare(text) || (isQuestion(text) && wordCount(text) <= NUDGE_WORDS);

/** Each prompt with words of its own that was the last before a change or the result, even one that came mid-turn. */
export function followUpsIn({ events, turns }: Piece, filesByStep: FilesByStep, result: Quote | null): Quote[] {
  const openings = new Map(turns.map((turn) => [turn.opening?.step, turn]));
  const followed = new Set<Prompt | Command>();
  let standing: Prompt | Command | null = null;
  for (const event of events) {
    const turn = openings.get(event.step);
    if (turn) standing = turn.continues ? null : turn.opening;
    else if (event.type === 'prompt' && !saysNothing(event)) standing = event;
    else if (standing && (filesByStep.has(Number(event.step)) || event.step === result?.step)) followed.add(standing);
  }
  return [...followed].flatMap((prompt) => (!saysNothing(prompt) && quoteOf(prompt, TASK_QUOTE_LENGTH)) || []);
}
