import { Groups } from './word-pages.ts';

/** For sorting, a place is its text's number times this, plus its position in that text. No string has more words. */
const POSITIONS = 2 ** 29;

/** A word of a phrase, which is the one at `index`. Its groups are read only as far as they are asked about. */
class Word {
  private readonly groups: Groups;

  constructor(
    readonly entry: Uint8Array,
    readonly index: number,
  ) {
    this.groups = new Groups(entry);
    this.groups.next();
  }

  /** Whether it stands where a phrase that starts here needs it. Texts must be asked about in order. */
  fits(text: number, start: number): boolean {
    const { groups } = this;
    while (groups.text < text) if (!groups.next()) return false;
    return groups.text === text && groups.has(start + this.index);
  }
}

function allFit(words: Word[], text: number, start: number): boolean {
  for (let at = 0; at < words.length; at++) if (!(words[at] as Word).fits(text, start)) return false;
  return true;
}

/** Rare words are tried first, since they rule out the most. */
const rarestFirst = (entries: Uint8Array[]): Word[] =>
  entries.map((entry, index) => new Word(entry, index)).sort((a, b) => a.entry.length - b.entry.length);

/** The text of each place where some words stand side by side, given the entry of each. */
export function textsWithWords(entries: Uint8Array[]): number[] {
  const words = rarestFirst(entries);
  const { entry, index } = words.shift() as Word;
  const texts: number[] = [];
  for (const group = new Groups(entry); group.next(); )
    for (let at = 0; at < group.count; at++)
      if (allFit(words, group.text, group.positionAt(at) - index)) texts.push(group.text);
  return texts;
}

/** The same where any of the words in `endings` may follow the `leading` ones. */
export function textsWithEndings(leading: Uint8Array[], endings: Uint8Array[]): number[] {
  const places: number[] = [];
  for (const entries of endings)
    for (const group = new Groups(entries); group.next(); )
      for (let at = 0; at < group.count; at++) places.push(group.text * POSITIONS + group.positionAt(at));
  const words = rarestFirst(leading);
  const texts: number[] = [];
  for (const place of Float64Array.from(places).sort()) {
    const text = Math.floor(place / POSITIONS);
    if (allFit(words, text, place - text * POSITIONS - leading.length)) texts.push(text);
  }
  return texts;
}
