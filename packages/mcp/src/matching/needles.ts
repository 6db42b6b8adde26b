import { escapeRegExp } from '@vibe-replay/model';

/** One thing to look for. */
export interface Needle {
  text: string;
  /** Words that the index has for every match, the last perhaps only begun. Empty if none are sure. */
  words: string;
  /** Where it stands in a text, or -1. */
  find(text: string): number;
}

/** In any case, and with any spacing between its words. */
export function literal(text: string): Needle {
  const pattern = new RegExp(text.split(/\s+/).map(escapeRegExp).join('\\s+'), 'iu');
  return { text, words: text, find: (whole) => whole.search(pattern) };
}

/** Shorter ones include the stock words that the index will not take for the start of another. */
const SURE_WORD = /(?<=^|[ -$&-/:-@[-^`{-~])[a-z\d]{6,}/gi;

/** SQL's LIKE, in any case. Each piece between two `%` is found once, from the left, so that no pattern takes long. */
export function like(text: string): Needle {
  const sources = text.split(/%+/).map((piece) => escapeRegExp(piece).replaceAll('_', '.'));
  const pieces = sources.flatMap((source, index) =>
    source ? new RegExp(source + (index === sources.length - 1 ? '$' : ''), index ? 'gisu' : 'yisu') : [],
  );
  const find = (whole: string): number => {
    let first = -1;
    let position = 0;
    for (const piece of pieces) {
      piece.lastIndex = position;
      const match = piece.exec(whole);
      if (!match) return -1;
      if (first < 0) first = match.index;
      position = piece.lastIndex;
    }
    return Math.max(0, first);
  };
  const [words = ''] = (text.match(SURE_WORD) ?? []).toSorted((a, b) => b.length - a.length);
  return { text, words, find };
}
