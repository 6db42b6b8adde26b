import { countIn, Groups, positionAt } from './word-pages.ts';

/** Where one word stands in each text. */
class Places {
  private readonly heads: Uint32Array;
  private readonly offsets: Uint32Array;

  constructor(
    private readonly entry: Uint8Array,
    texts: number,
  ) {
    this.heads = new Uint32Array(texts);
    this.offsets = new Uint32Array(texts);
    for (const group = new Groups(entry); group.next(); ) {
      this.heads[group.text] = group.head;
      this.offsets[group.text] = group.offset;
    }
  }

  has(text: number, position: number): boolean {
    const head = this.heads[text] ?? 0;
    let low = 0;
    let high = countIn(head);
    while (low < high) {
      const middle = (low + high) >>> 1;
      const found = positionAt(this.entry, this.offsets[text] ?? 0, head, middle);
      if (found === position) return true;
      if (found < position) low = middle + 1;
      else high = middle;
    }
    return false;
  }
}

/** How many of a group's positions come right after these words. */
function countAfter(words: Places[], { entries, text, head, offset }: Groups): number {
  let count = 0;
  for (let index = 0; index < countIn(head); index++) {
    const start = positionAt(entries, offset, head, index) - words.length;
    let word = 0;
    while (word < words.length && words[word]?.has(text, start + word)) word++;
    if (word === words.length) count++;
  }
  return count;
}

/**
 * How often a phrase stands in each of so many texts, or null if it never does. `leading` has the entry of each word but
 * the last, and `endings` the entries of all the words that may end it.
 */
export function phraseCounts(leading: Uint8Array[], endings: Uint8Array[], texts: number): Uint32Array | null {
  const words = leading.map((entry) => new Places(entry, texts));
  const counts = new Uint32Array(texts);
  let total = 0;
  for (const entries of endings) {
    for (const group = new Groups(entries); group.next(); ) {
      const count = words.length ? countAfter(words, group) : countIn(group.head);
      counts[group.text] = (counts[group.text] ?? 0) + count;
      total += count;
    }
  }
  return total ? counts : null;
}
