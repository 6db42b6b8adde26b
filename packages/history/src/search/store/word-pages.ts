import { NumberReader, writeNumber } from './varint.ts';

// The words of many numbered texts, in order, cut into pages so that a search reads only those of its own words.
// A word's entry is its length, the word, the length of its groups, and a group for each text that has it.
// A group is how many texts on from the one before it is, a head, and the word's positions in that text, ascending.
// The head says how many positions there are and how many bytes each takes, so only a phrase needs to read them.

export const headOf = (count: number, width: number): number => count * 4 + width - 1;

/** The entries of a page for this word or, with `longer`, for the longer words that begin with it. Null if there are none. */
export function entriesFor(page: Uint8Array, word: Uint8Array, longer: boolean): Uint8Array | null {
  const reader = new NumberReader(page);
  let from = -1;
  while (reader.at < page.length) {
    const start = reader.at;
    const length = reader.number();
    let isMatch = longer ? length > word.length : length === word.length;
    for (let index = word.length - 1; isMatch && index >= 0; index--) isMatch = page[reader.at + index] === word[index];
    if (isMatch && from < 0) from = start;
    if (!isMatch && from >= 0) return page.subarray(from, start);
    reader.at += length;
    reader.skip();
  }
  return from < 0 ? null : page.subarray(from);
}

/** Goes through the groups of some entries. */
export class Groups extends NumberReader {
  text = 0;
  count = 0;
  private width = 0;
  /** Where the group's positions start. */
  private offset = 0;
  private entryEnd = 0;

  /** Moves to the next group, if there is one. */
  next(): boolean {
    if (this.at >= this.bytes.length) return false;
    if (this.at === this.entryEnd) {
      this.skip();
      this.entryEnd = this.number() + this.at;
      this.text = 0;
    }
    this.text += this.number();
    const head = this.number();
    this.count = head >> 2;
    this.width = (head & 3) + 1;
    this.offset = this.at;
    this.at += this.count * this.width;
    return true;
  }

  /** Writes the group's head and positions. Returns the offset after them. */
  copyTo(bytes: Uint8Array, offset: number): number {
    let at = writeNumber(bytes, offset, headOf(this.count, this.width));
    for (let from = this.offset; from < this.at; from++) bytes[at++] = this.bytes[from] ?? 0;
    return at;
  }

  positionAt(index: number): number {
    const at = this.offset + index * this.width;
    let position = 0;
    for (let byte = 0; byte < this.width; byte++) position |= (this.bytes[at + byte] ?? 0) << (8 * byte);
    return position;
  }

  has(position: number): boolean {
    let low = 0;
    let high = this.count;
    while (low < high) {
      const middle = (low + high) >> 1;
      const found = this.positionAt(middle);
      if (found === position) return true;
      if (found < position) low = middle + 1;
      else high = middle;
    }
    return false;
  }
}
