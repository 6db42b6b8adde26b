import { sizeOfNumber, writeNumber } from './varint.ts';
import { headOf } from './word-pages.ts';

const PAGE_BYTES = 16_000;
const LONGEST_COPIED = 12;

interface WordPages {
  pages: Uint8Array[];
  firstWords: string[];
}

/** The bytes that any position in this text takes. */
const widthFor = ({ length }: Uint32Array): number =>
  length <= 2 ** 8 ? 1 : length <= 2 ** 16 ? 2 : length <= 2 ** 24 ? 3 : 4;

/** Takes the words of one text after another, and gives the pages that `word-pages.ts` describes. */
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
        // V8 keeps a longer word as a view of its whole text, which a copy lets go.
        this.ids.set(word.length > LONGEST_COPIED ? Buffer.from(word).toString() : word, id);
      }
      text[position] = id;
    });
    this.texts.push(text);
  }

  /** Adds each word's groups at its offset, which moves on. Without `bytes` to write to, this only measures them. */
  private addGroups(offsets: Uint32Array, bytes?: Uint8Array): void {
    const lastTexts = new Uint32Array(this.ids.size);
    const counts = new Uint32Array(this.ids.size);
    const put = (at: number, value: number): number =>
      bytes ? writeNumber(bytes, at, value) : at + sizeOfNumber(value);
    this.texts.forEach((text, number) => {
      const width = widthFor(text);
      for (const id of text) counts[id] = (counts[id] ?? 0) + 1;
      text.forEach((id, position) => {
        let at = offsets[id] ?? 0;
        if (counts[id]) {
          at = put(at, number - (lastTexts[id] ?? 0));
          at = put(at, headOf(counts[id], width));
          counts[id] = 0;
          lastTexts[id] = number;
        }
        for (let byte = 0; bytes && byte < width; byte++) bytes[at + byte] = position >>> (8 * byte);
        offsets[id] = at + width;
      });
    });
  }

  /** Measures each word's groups, lays the entries out with room for them, and then fills that room. */
  finish(): WordPages {
    const sizes = new Uint32Array(this.ids.size);
    this.addGroups(sizes);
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
    this.addGroups(offsets, bytes);
    return { pages: starts.map((start, page) => bytes.subarray(start, starts[page + 1])), firstWords };
  }
}
