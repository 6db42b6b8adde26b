// Gzip sees only the last 32 kB, so a long file that is written again and again would be stored whole each time.
// JSON has no raw tab or line break, so both are free to mark what a long piece of it repeats of an earlier one.
import { sharedStart } from '@vibe-replay/model';

/** Only a piece of at least this length is searched for repeats. */
export const LONG_PIECE = 64_000;
const SHORTEST_REPEAT = 200;
/** A piece is remembered, and so kept in memory, only if this much of it is new. */
const NEW_SHARE = 0.05;
/** Repeats start and end after one of these, and so never inside a character. */
const BREAK = '\\n';
const REPEAT = /\t(\d+),(\d+),(\d+)\t/g;

/** Where some text was seen: in which piece, and on which line of the part that piece stands. */
interface Place {
  piece: string;
  line: number;
  start: number;
}

/** Shortens the pieces of one part's JSON, which must be given in order. */
export class Repeats {
  private readonly places = new Map<string, Place>();
  private line = -1;

  /** A long piece gets a line of its own, in which each repeat is `LINE,START,END` between tabs. */
  shorten(piece: string): string {
    if (piece.length < LONG_PIECE) return piece;
    this.line += 2;
    const kept = ['\n'];
    const newLines: number[] = [];
    let keptUntil = 0;
    let start = 0;
    for (let next = piece.indexOf(BREAK); next >= 0; next = piece.indexOf(BREAK, start)) {
      const place = this.places.get(piece.slice(start, next));
      const length = place ? repeatedLength(piece.slice(start), place) : 0;
      if (place && length >= SHORTEST_REPEAT) {
        kept.push(piece.slice(keptUntil, start), `\t${place.line},${place.start},${place.start + length}\t`);
        start += length;
        keptUntil = start;
      } else {
        newLines.push(start);
        start = next + BREAK.length;
      }
    }
    const shortened = [...kept, piece.slice(keptUntil), '\n'].join('');
    if (shortened.length > piece.length * NEW_SHARE)
      for (const start of newLines)
        this.places.set(piece.slice(start, piece.indexOf(BREAK, start)), { piece, line: this.line, start });
    return shortened;
  }
}

function repeatedLength(text: string, { piece, start }: Place): number {
  const shared = text.slice(0, sharedStart(text, piece.slice(start)));
  return shared.lastIndexOf(BREAK) + BREAK.length;
}

export const hasRepeats = (stored: string): boolean => stored.includes('\t');

/** A part's JSON. `onRepeat` is told each length first, since a few repeats can stand for any amount of text. */
export function withRepeats(stored: string, onRepeat?: (length: number) => void): string {
  if (!hasRepeats(stored)) return stored;
  const lines: string[] = [];
  const repeated = (_: string, line: string, start: string, end: string): string => {
    const text = lines[Number(line)]?.slice(Number(start), Number(end));
    if (text?.length !== Number(end) - Number(start)) throw new Error('a part repeats text that it does not have');
    onRepeat?.(text.length);
    return text;
  };
  for (const line of stored.split('\n')) lines.push(line.replace(REPEAT, repeated));
  return lines.join('');
}
