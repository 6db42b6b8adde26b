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
