import { NumberReader } from './varint.ts';

// The words of many numbered texts, in order, cut into pages so that a search reads only those of its own words.
// A word's entry is its length, the word, the length of its groups, and a group for each text that has it.
// A group is how many texts on from the one before it is, a head, and the word's positions in that text, ascending.
// The head says how many positions there are and how many bytes each takes, so only a phrase needs to read them.

export const headOf = (count: number, width: number): number => count * 4 + width - 1;
export const countIn = (head: number): number => head >>> 2;
const widthIn = (head: number): number => (head & 3) + 1;

/** The position with this index, of those that start at `offset`. */
export function positionAt(entries: Uint8Array, offset: number, head: number, index: number): number {
  const width = widthIn(head);
  let position = 0;
  for (let byte = 0; byte < width; byte++) position |= (entries[offset + index * width + byte] ?? 0) << (8 * byte);
  return position;
}

/** The entries of a page that are this word, or begin with it. Null if there are none. */
export function entriesFor(page: Uint8Array, word: Uint8Array, isPrefix: boolean): Uint8Array | null {
  const reader = new NumberReader(page);
  let from = -1;
  while (reader.at < page.length) {
    const start = reader.at;
    const length = reader.next();
    let isMatch = isPrefix ? length >= word.length : length === word.length;
    for (let index = word.length - 1; isMatch && index >= 0; index--) isMatch = page[reader.at + index] === word[index];
    if (isMatch && from < 0) from = start;
    if (!isMatch && from >= 0) return page.subarray(from, start);
    reader.at += length;
    const size = reader.next();
    reader.at += size;
  }
  return from < 0 ? null : page.subarray(from);
}

/** Goes through the groups of some entries. */
export class Groups {
  text = 0;
  head = 0;
  /** Where its positions start. */
  offset = 0;
  private readonly reader: NumberReader;
  private entryEnd = 0;

  constructor(readonly entries: Uint8Array) {
    this.reader = new NumberReader(entries);
  }

  /** Moves to the next group, if there is one. */
  next(): boolean {
    const { reader } = this;
    if (reader.at >= this.entries.length) return false;
    if (reader.at === this.entryEnd) {
      const length = reader.next();
      reader.at += length;
      this.entryEnd = reader.next() + reader.at;
      this.text = 0;
    }
    this.text += reader.next();
    this.head = reader.next();
    this.offset = reader.at;
    reader.at += countIn(this.head) * widthIn(this.head);
    return true;
  }
}
