import { Groups } from './word-pages.ts';

/** A place is a text's number times this, plus a position in that text. No string has more words. */
const POSITIONS = 2 ** 29;

/** The entries for one word of a phrase, and which word of it that is. */
interface Word {
  entries: Uint8Array[];
  index: number;
}

const sizeOf = ({ entries }: Word): number => entries.reduce((size, { length }) => size + length, 0);

/** The places where the phrase would start, if this word of it stood as it does. */
function addStarts(starts: number[], entries: Uint8Array, index: number): void {
  for (const group = new Groups(entries); group.next(); ) {
    for (let at = 0; at < group.count; at++) {
      const start = group.positionAt(at) - index;
      if (start >= 0) starts.push(group.text * POSITIONS + start);
    }
  }
}

/** Those of some ascending starts that have the word of this entry in its place. */
function startsWith(starts: number[], entry: Uint8Array, index: number): number[] {
  const kept: number[] = [];
  let next = 0;
  for (const group = new Groups(entry); next < starts.length && group.next(); ) {
    const first = group.text * POSITIONS;
    for (; next < starts.length; next++) {
      const start = starts[next] ?? 0;
      if (start >= first + POSITIONS) break;
      if (start >= first && group.has(start - first + index)) kept.push(start);
    }
  }
  return kept;
}

/**
 * The text of each place where some words stand side by side, given the entries of each. With `isOpen`, the last has the
 * entries of several words, any of which will do.
 */
export function textsWith(phrase: Uint8Array[][], isOpen: boolean): number[] {
  const words = phrase.map((entries, index) => ({ entries, index }));
  // Rare words come first, since they leave the fewest places to check.
  const open = isOpen ? words.splice(-1) : [];
  const [first, ...others] = [...open, ...words.sort((a, b) => sizeOf(a) - sizeOf(b))];
  let starts: number[] = [];
  for (const entries of first?.entries ?? []) addStarts(starts, entries, first?.index ?? 0);
  if (isOpen) starts = Array.from(Float64Array.from(starts).sort());
  for (const { entries, index } of others) starts = startsWith(starts, entries[0] as Uint8Array, index);
  return starts.map((start) => Math.floor(start / POSITIONS));
}
