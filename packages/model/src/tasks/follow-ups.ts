import type { Command, Prompt } from '../session/types.ts';
import type { FilesByStep } from './grouping.ts';
import type { Piece } from './pieces.ts';
import { type Quote, quoteOf, TASK_QUOTE_LENGTH } from './quote.ts';
import { isBare, isQuestion, wordCount } from './words.ts';

/** "Are we there yet?" only nudges. */
const NUDGE_WORDS = 5;

const saysNothing = ({ text }: Prompt | Command): boolean =>
  isBare(text) || (isQuestion(text) && wordCount(text) <= NUDGE_WORDS);

/** Each prompt with words of its own that was the last before some change, whether it opened a turn or came mid-turn. */
export function followUpsIn({ events, turns }: Piece, filesByStep: FilesByStep): Quote[] {
  const openings = new Map(turns.map((turn) => [turn.opening?.step, turn]));
  const followed = new Set<Prompt | Command>();
  let standing: Prompt | Command | null = null;
  for (const event of events) {
    const turn = openings.get(event.step);
    if (turn) standing = turn.continues ? null : turn.opening;
    else if (event.type === 'prompt' && !saysNothing(event)) standing = event;
    else if (standing && filesByStep.has(Number(event.step))) followed.add(standing);
  }
  return [...followed].flatMap((prompt) => (!saysNothing(prompt) && quoteOf(prompt, TASK_QUOTE_LENGTH)) || []);
}
