import { eachPlaceIn } from './word-pages.ts';

/** Where the words of a phrase so far end. They must be added in order. */
class Ends {
  /** For each text, how many of `positions` are its own, and which is the first of those. */
  private readonly counts: Uint32Array;
  private readonly firsts: Uint32Array;
  readonly positions: number[] = [];

  constructor(texts: number) {
    this.counts = new Uint32Array(texts);
    this.firsts = new Uint32Array(texts);
  }

  add(text: number, position: number): void {
    const count = this.counts[text] ?? 0;
    if (!count) this.firsts[text] = this.positions.length;
    this.counts[text] = count + 1;
    this.positions.push(position);
  }

  has(text: number, position: number): boolean {
    let low = this.firsts[text] ?? 0;
    let high = low + (this.counts[text] ?? 0);
    while (low < high) {
      const middle = (low + high) >>> 1;
      const found = this.positions[middle] ?? 0;
      if (found === position) return true;
      if (found < position) low = middle + 1;
      else high = middle;
    }
    return false;
  }
}

/**
 * How often some words stand side by side in each of so many texts, or null if they never do. Each word is given as its
 * entries. Only the last may have several, as when any word will do that begins with it.
 */
export function phraseCounts(words: Uint8Array[][], texts: number): Uint32Array | null {
  let ends: Ends | null = null;
  for (const word of words.slice(0, -1)) {
    const before: Ends | null = ends;
    const after: Ends = new Ends(texts);
    for (const entries of word)
      eachPlaceIn(entries, (text, position) => {
        if (!before || before.has(text, position - 1)) after.add(text, position);
      });
    if (!after.positions.length) return null;
    ends = after;
  }
  const counts = new Uint32Array(texts);
  let isFound = false;
  for (const entries of words.at(-1) ?? [])
    eachPlaceIn(entries, (text, position) => {
      if (ends && !ends.has(text, position - 1)) return;
      counts[text] = (counts[text] ?? 0) + 1;
      isFound = true;
    });
  return isFound ? counts : null;
}
