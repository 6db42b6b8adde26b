import { wordingOf } from '../../facts/line-key.ts';
import type { Line } from '../commit-log.ts';

/** Fewer words than this turn up anywhere. */
const FEWEST_WORDS = 2;
const SHORTEST_IN_SCRIPT = 20;

/** A line's wording, with the words on either side of it. They are empty at the edge of a hunk. */
export interface Phrase {
  line: Line;
  wording: string;
  previous: string;
  next: string;
}

export function phrasesOf(lines: Line[]): Phrase[] {
  const phrases = lines
    .map((line) => ({ line, wording: wordingOf(line.text), previous: '', next: '' }))
    .filter(({ wording }) => wording);
  phrases.forEach((phrase, index) => {
    const below = phrases[index + 1];
    if (below?.line.hunk !== phrase.line.hunk) return;
    phrase.next = below.wording.slice(0, 1);
    below.previous = phrase.wording.slice(-1);
  });
  return phrases.filter(({ line, wording }) => line.isTelling && wording.length >= FEWEST_WORDS);
}

/** Some lines as one run of words, in which a line can be found however it has been wrapped since. */
export class Passage {
  private readonly words: string;
  /** By where it starts in `words`, each line's index. */
  private readonly starts = new Map<number, number>();

  constructor(wordings: string[]) {
    this.words = wordings.join('');
    let at = 0;
    for (const [index, wording] of [...wordings, ''].entries()) {
      this.starts.set(at, index);
      at += wording.length;
    }
  }

  /**
   * The index of the line in which a phrase starts, or -1. Each of its ends must be a line's end here too, or go on
   * with the same word: a line that somebody cut short is not the line that was written.
   */
  find({ wording, previous, next }: Phrase): number {
    const { words, starts } = this;
    for (let at = words.indexOf(wording); at >= 0; at = words.indexOf(wording, at + 1)) {
      const end = at + wording.length;
      if (!(starts.has(at) || words[at - 1] === previous) || !(starts.has(end) || words[end] === next)) continue;
      while (!starts.has(at)) at--;
      return starts.get(at) ?? -1;
    }
    return -1;
  }

  /** In a script, a line stands amid the code that writes it. */
  quotes({ line, wording }: Phrase): boolean {
    return line.length >= SHORTEST_IN_SCRIPT && this.words.includes(wording);
  }
}
