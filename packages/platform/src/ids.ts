/** The items whose id starts with `wanted`, in any case. A whole id means that item alone, even if it starts others. */
export function withIdPrefix<Item extends { id: string }>(items: Item[], wanted: string): Item[] {
  const matches = items.filter(({ id }) => id.toLowerCase().startsWith(wanted.toLowerCase()));
  const exact = matches.find(({ id }) => id.length === wanted.length);
  return exact ? [exact] : matches;
}
