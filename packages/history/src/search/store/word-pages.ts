import { NumberReader, sizeOfNumber, writeNumber } from './varint.ts';

// The words of many numbered texts, in order, each with the places where it stands. An entry is the word's length, the
// word, the length of its places, and the places. A place is two numbers: how many texts on from the place before, and
// which word of that text. The entries are cut into pages, so a search reads only those of its own words.

const PAGE_BYTES = 16_000;

export interface WordPages {
  pages: Uint8Array[];
  firstWords: string[];
}

export class WordPageWriter {
  private readonly ids = new Map<string, number>();
  /** For each text, the ids of its words. */
  private readonly texts: Uint32Array[] = [];

  add(words: string[]): void {
    const text = new Uint32Array(words.length);
    words.forEach((word, position) => {
      let id = this.ids.get(word);
      if (id === undefined) {
        id = this.ids.size;
        this.ids.set(word, id);
      }
      text[position] = id;
    });
    this.texts.push(text);
  }

  private eachPlace(visit: (id: number, textsOn: number, position: number) => void): void {
    const lastTexts = new Uint32Array(this.ids.size);
    this.texts.forEach((text, number) => {
      for (let position = 0; position < text.length; position++) {
        const id = text[position] ?? 0;
        visit(id, number - (lastTexts[id] ?? 0), position);
        lastTexts[id] = number;
      }
    });
  }

  /** Measures each word's places, lays the entries out with room for them, and then fills that room. */
  finish(): WordPages {
    const sizes = new Uint32Array(this.ids.size);
    this.eachPlace((id, textsOn, position) => {
      sizes[id] = (sizes[id] ?? 0) + sizeOfNumber(textsOn) + sizeOfNumber(position);
    });
    let total = 0;
    for (const [word, id] of this.ids) {
      const length = Buffer.byteLength(word);
      const size = sizes[id] ?? 0;
      total += sizeOfNumber(length) + length + sizeOfNumber(size) + size;
    }
    const bytes = Buffer.allocUnsafe(total);
    const offsets = new Uint32Array(this.ids.size);
    const starts: number[] = [];
    const firstWords: string[] = [];
    let at = 0;
    for (const word of [...this.ids.keys()].sort()) {
      const id = this.ids.get(word) ?? 0;
      const size = sizes[id] ?? 0;
      if (!at || at + size > (starts.at(-1) ?? 0) + PAGE_BYTES) {
        starts.push(at);
        firstWords.push(word);
      }
      at = writeNumber(bytes, at, Buffer.byteLength(word));
      at += bytes.write(word, at);
      at = writeNumber(bytes, at, size);
      offsets[id] = at;
      at += size;
    }
    this.eachPlace((id, textsOn, position) => {
      offsets[id] = writeNumber(bytes, writeNumber(bytes, offsets[id] ?? 0, textsOn), position);
    });
    return { pages: starts.map((start, page) => bytes.subarray(start, starts[page + 1])), firstWords };
  }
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

export function eachPlaceIn(entries: Uint8Array, visit: (text: number, position: number) => void): void {
  const reader = new NumberReader(entries);
  while (reader.at < entries.length) {
    const length = reader.next();
    reader.at += length;
    const end = reader.next() + reader.at;
    for (let text = 0; reader.at < end; ) {
      text += reader.next();
      visit(text, reader.next());
    }
  }
}
