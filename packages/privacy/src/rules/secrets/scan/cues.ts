import type { Finding } from '../../finding.ts';
import { bytesOf, UNITS } from './utf8.ts';

/** A rule runs only on a text that has one of its cues, so that most patterns are never even compiled. */
export interface Rule {
  /** Texts of two characters or more, whose ASCII letters count in either case. */
  cues: string[];
  /** `places` are where its cues may start, in order. None is missed, but a few are wrong. */
  find(text: string, found: Finding[], places: number[]): void;
}

/** Like `eachMatch`, for a sticky pattern that can match only at these places. */
export function eachMatchAt(
  text: string,
  places: number[],
  pattern: RegExp,
  visit: (match: RegExpExecArray) => unknown,
): void {
  let end = 0;
  for (const place of places) {
    if (place < end) continue;
    pattern.lastIndex = place;
    const match = pattern.exec(text);
    if (!match) continue;
    const next = visit(match);
    end = Math.max(place + match[0].length, typeof next === 'number' ? next : 0);
  }
}

/** Six bits of a byte, which are the same for a letter and its capital. */
const codeOf = (byte = 0): number => (byte & 0x1f) | ((byte & 0x40) >> 1);

const pairAt = (bytes: Uint8Array, at: number): number => (codeOf(bytes[at]) << 6) | codeOf(bytes[at + 1]);

/** Whether a cue whose first pair stands at `start` goes on there. */
function goesOn(bytes: Uint8Array, start: number, cue: Uint8Array): boolean {
  if (start + cue.length > bytes.length) return false;
  for (let at = 2; at < cue.length; at++) if (codeOf(bytes[start + at]) !== codeOf(cue[at])) return false;
  return true;
}

interface Places {
  /** By the rule's number. A rule without any has no entry. */
  ofRule: number[][];
  ofShape: number[];
}

/** Finds the cues of many rules in one pass over a text. */
export class CueFinder {
  /** By the codes of three bytes, whether any cue opens with them. */
  private readonly opensCue = new Uint8Array(1 << 18);
  private readonly byPair: { cue: Uint8Array; rule: number }[][] = new Array(1 << 12);
  /** For each byte, a bit for each position of the shape that allows it. */
  private readonly inShape = new Int32Array(256);
  private readonly shapeLength: number;

  /** `shape` is a cue with no fixed text: for each of up to 30 positions, the ASCII characters that may stand there. */
  constructor(cuesOfRules: string[][], shape: RegExp[]) {
    for (const [rule, cues] of cuesOfRules.entries()) for (const cue of cues) this.add(bytesOf(cue).slice(0, -1), rule);
    this.shapeLength = shape.length;
    for (let byte = 0; byte < 128; byte++) {
      const char = String.fromCharCode(byte);
      this.inShape[byte] = shape.reduce((bits, allowed, at) => (allowed.test(char) ? bits | (1 << at) : bits), 0);
    }
  }

  placesIn(text: string): Places {
    const bytes = bytesOf(text);
    const stops: number[] = [];
    const places: Places = { ofRule: [], ofShape: [] };
    this.walk(bytes, stops, places.ofShape);
    for (let stop = 0; stop < stops.length; stop += 2)
      this.confirm(bytes, stops[stop] as number, stops[stop + 1] as number, places.ofRule);
    return places;
  }

  private add(cue: Uint8Array, rule: number): void {
    const pair = pairAt(cue, 0);
    this.byPair[pair] ??= [];
    this.byPair[pair].push({ cue, rule });
    if (cue.length > 2) this.opensCue[(pair << 6) | codeOf(cue[2])] = 1;
    else this.opensCue.fill(1, pair << 6, (pair + 1) << 6);
  }

  /** For each three bytes that open a cue, adds to `stops` their offset, then the index in the text after them. */
  private walk(bytes: Uint8Array, stops: number[], ofShape: number[]): void {
    const { opensCue, inShape, shapeLength } = this;
    let index = 0;
    let triple = 0;
    // Bit n is set while the last n + 1 bytes fit the start of the shape.
    let fits = 0;
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] as number;
      index += UNITS[byte] as number;
      triple = ((triple << 6) | codeOf(byte)) & 0x3ffff;
      if (opensCue[triple] && at >= 2) stops.push(at - 2, index);
      fits = ((fits << 1) | 1) & (inShape[byte] as number);
      if (fits >> (shapeLength - 1)) ofShape.push(index - shapeLength);
    }
  }

  private confirm(bytes: Uint8Array, start: number, indexAfter: number, ofRule: number[][]): void {
    for (const { cue, rule } of this.byPair[pairAt(bytes, start)] ?? []) {
      if (!goesOn(bytes, start, cue)) continue;
      let place = indexAfter;
      for (let at = start; at < start + 3; at++) place -= UNITS[bytes[at] as number] as number;
      ofRule[rule] ??= [];
      ofRule[rule].push(place);
    }
  }
}
