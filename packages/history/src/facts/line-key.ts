import { hashOf } from '../hash.ts';

/** What a formatter leaves alone: a line without its spacing, its kind of quotes and its closing punctuation. */
export const essenceOf = (line: string): string => line.replace(/\s+/g, '').replace(/['`]/g, '"').replace(/[;,]$/, '');

export const lineKey = (line: string): number => hashOf(essenceOf(line));

/** The items of `these` that `others` does not also have, each cancelling once. Moving a line is not writing it. */
export function without<Item>(these: Item[], others: Item[], keyOf: (item: Item) => number): Item[] {
  const left = new Map<number, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return these.filter((item) => {
    const count = left.get(keyOf(item)) ?? 0;
    if (count) left.set(keyOf(item), count - 1);
    return !count;
  });
}

/** A word or an operator. Brackets, quotes, commas and escapes come and go when code is wrapped or put in a script. */
const WORD = /\\[nrt]|[\p{L}\p{N}_]+|[^\s(){},;'"`\\]/gu;
/** Below this, a character in a wording stands for no word. */
const FIRST_CODE = 32;
const CODES = 0xd800 - FIRST_CODE;

/** A line with one character for each of its words. It can be searched for in another, and gives away no secret. */
export function wordingOf(line: string): string {
  let wording = '';
  for (const word of line.match(WORD) ?? [])
    if (word[0] !== '\\') wording += String.fromCharCode(FIRST_CODE + (hashOf(word) % CODES));
  return wording;
}
