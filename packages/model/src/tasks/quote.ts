import { withoutPlanPreface } from './words.ts';

export interface Quote {
  step: string;
  text: string;
  /** Whether the step has more than this. */
  isCut: boolean;
}

export const TASK_QUOTE_LENGTH = 500;

export function quoteOf(event: { step: string; text: string } | null | undefined, length: number): Quote | null {
  if (!event) return null;
  const { step } = event;
  const text = withoutPlanPreface(event.text);
  const isCut = text.length > length;
  return { step, text: isCut ? text.slice(0, length).replace(/\s\S{0,80}$|[\ud800-\udbff]$/, '') : text, isCut };
}
