/** `Map.groupBy`, which Node 20 lacks. */
export function grouped<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

/** The index of the last item whose number is not above `limit`, or -1. The items are in the order of their numbers. */
export function lastUpTo<Item>(items: Item[], limit: number, numberOf: (item: Item) => number): number {
  let low = -1;
  let high = items.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (numberOf(items[middle] as Item) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** All that is below `head`, nearest first, each once even if they form a circle. */
export function allBelow<Item>(head: Item, childrenOf: (item: Item) => Item[]): Item[] {
  const family = new Set([head]);
  for (const member of family) for (const child of childrenOf(member)) family.add(child);
  return [...family].slice(1);
}
