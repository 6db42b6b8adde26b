/** For each line of the old text, the index of the line of the new text that it became, or -1 if it was removed. */
type Matches = Int32Array;

/** Roughly how many comparisons one pass over a file may take. */
const MOST_WORK = 20_000_000;
/** How many edits a search looks ahead, at least and at most. Its memory grows with the square of this. */
const LEAST_REACH = 64;
const MOST_REACH = 2000;

interface Point {
  x: number;
  y: number;
}

/**
 * Myers' search for the fewest edits from `from` to `to`. After `reach` edits it settles for the path that got furthest.
 * Writes that path's matches, and returns where it ends.
 */
function search(old: number[], next: number[], from: Point, to: Point, reach: number, matches: Matches): Point {
  // A row holds how far along `old` each path of that many edits gets, by its number of removals. -1 is no path.
  const rows: Int32Array[] = [];
  const yOf = (x: number, edits: number, removals: number): number => from.y + x - from.x + edits - 2 * removals;
  const entryOf = (edits: number, removals: number): number => {
    const above = rows[edits - 1];
    if (!above) return from.x;
    const adding = removals < edits ? (above[removals] as number) : -1;
    const removing = removals > 0 ? (above[removals - 1] as number) : -1;
    const byAdding = adding >= 0 && yOf(adding, edits, removals) <= to.y ? adding : -1;
    return removing >= 0 && removing < to.x ? Math.max(byAdding, removing + 1) : byAdding;
  };
  // Repeated lines give many paths that get equally far. The best leaves as much of one text as of the other.
  const skewOf = (x: number, y: number): number => Math.abs(to.x - x - (to.y - y));
  let best = { ...from, edits: 0, removals: 0 };
  for (let edits = 0; edits <= reach && (!edits || best.x < to.x || best.y < to.y); edits++) {
    const row = new Int32Array(edits + 1);
    for (let removals = 0; removals <= edits; removals++) {
      let x = entryOf(edits, removals);
      let y = yOf(x, edits, removals);
      while (x >= 0 && x < to.x && y < to.y && old[x] === next[y]) {
        x++;
        y++;
      }
      row[removals] = x;
      const lead = x + y - best.x - best.y || (edits === best.edits ? skewOf(best.x, best.y) - skewOf(x, y) : 0);
      if (x >= 0 && lead > 0) best = { x, y, edits, removals };
    }
    rows.push(row);
  }
  for (let { edits, removals } = best; edits >= 0; edits--) {
    const entry = entryOf(edits, removals);
    for (let x = entry; x < (rows[edits]?.[removals] ?? 0); x++) matches[x] = yOf(x, edits, removals);
    if (rows[edits - 1]?.[removals] !== entry) removals--;
  }
  return best;
}

/** Matches the stretches between lines that are taken to be the same. */
function matchBetween(old: number[], next: number[], anchors: Point[]): Matches {
  const reach = Math.max(LEAST_REACH, Math.min(MOST_REACH, MOST_WORK / (old.length + next.length)));
  const matches = new Int32Array(old.length).fill(-1);
  let from = { x: 0, y: 0 };
  for (const to of [...anchors, { x: old.length, y: next.length }]) {
    while (from.x < to.x && from.y < to.y) from = search(old, next, from, to, reach, matches);
    if (to.x < old.length) matches[to.x] = to.y;
    from = { x: to.x + 1, y: to.y + 1 };
  }
  return matches;
}

/** Where each line stands, or -1 for one that occurs more than once. */
function placesOf(lines: number[]): Map<number, number> {
  const places = new Map<number, number>();
  for (const [index, line] of lines.entries()) places.set(line, places.has(line) ? -1 : index);
  return places;
}

/** The longest series of lines that occur once in each text, and in the same order, as in a patience diff. */
function anchorsOf(old: number[], next: number[]): Point[] {
  type Link = Point & { previous: Link | undefined };
  const inNext = placesOf(next);
  const ends: Link[] = [];
  for (const [line, x] of placesOf(old)) {
    const y = inNext.get(line) ?? -1;
    if (x < 0 || y < 0) continue;
    let low = 0;
    for (let high = ends.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as Link).y < y) low = middle + 1;
      else high = middle;
    }
    ends[low] = { x, y, previous: ends[low - 1] };
  }
  const anchors: Point[] = [];
  for (let link = ends.at(-1); link; link = link.previous) anchors.push(link);
  return anchors.reverse();
}

const countOf = (matches: Matches): number => matches.reduce((count, match) => count + Number(match >= 0), 0);

/**
 * The lines that two texts share, in time that grows with their length alone. The `diff` package can only give up on a
 * large edit, which would show every untouched line as changed.
 */
export function matchLines(oldLines: string[], nextLines: string[]): Matches {
  const ids = new Map(oldLines.map((line, index) => [line, index]));
  const oldIds = oldLines.map((line) => ids.get(line) ?? -1);
  const nextIds = nextLines.map((line) => ids.get(line) ?? -1);
  // A line that only one text has is certainly a change, and most changes are such lines.
  const inNext = new Set(nextIds);
  const oldPlaces = [...oldIds.keys()].filter((index) => inNext.has(oldIds[index] as number));
  const nextPlaces = [...nextIds.keys()].filter((index) => nextIds[index] !== -1);
  const old = oldPlaces.map((index) => oldIds[index] as number);
  const next = nextPlaces.map((index) => nextIds[index] as number);

  let found = matchBetween(old, next, []);
  if (old.length + next.length - 2 * countOf(found) > LEAST_REACH) {
    // The search can lose its way in a moved block that is longer than its reach.
    const anchors = anchorsOf(old, next);
    const anchored = anchors.length ? matchBetween(old, next, anchors) : found;
    if (countOf(anchored) > countOf(found)) found = anchored;
  }
  const matches = new Int32Array(oldLines.length).fill(-1);
  for (const [index, place] of oldPlaces.entries()) matches[place] = nextPlaces[found[index] as number] ?? -1;
  return matches;
}
