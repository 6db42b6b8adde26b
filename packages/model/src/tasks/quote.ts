import { withoutPlanPreface, wordsAfterPaste } from './words.ts';

export interface Quote {
  step: string;
  text: string;
  /** Whether the step has more than this. */
  isCut: boolean;
  /** Words such as "can we fix this?" make sense only with it. */
  hasImage?: true;
  /** The user's own words after something that they pasted. */
  afterPaste?: string;
}

type Said = { type?: string; delegated?: boolean; step: string; text: string; images?: unknown[] };

export const TASK_QUOTE_LENGTH = 500;

export function quoteOf(event: Said | null | undefined, length: number): Quote | null {
  if (!event) return null;
  const { step } = event;
  const text = withoutPlanPreface(event.text);
  const isCut = text.length > length;
  const shown = isCut ? text.slice(0, length).replace(/\s\S{0,80}$|[\ud800-\udbff]$/, '') : text;
  const quote: Quote = { step, text: shown, isCut };
  if (event.images?.length) quote.hasImage = true;
  const afterPaste = event.type === 'prompt' && !event.delegated && wordsAfterPaste(text);
  if (afterPaste) quote.afterPaste = afterPaste;
  return quote;
}
