import { escapeRegExp } from '@vibe-replay/model';
import { bytesOf, UNITS } from './utf8.ts';

export const PREFIX_LENGTH = 6;
/** The engine skips quickly through a text only while a pattern has few alternatives. */
const MOST_IN_A_PATTERN = 16;
const HASH_BITS = 16;

type PlacesIn = (text: string) => number[];

function byPattern(prefixes: string[]): PlacesIn {
  const pattern = new RegExp(prefixes.map(escapeRegExp).join('|'), 'g');
  return (text) => {
    const places: number[] = [];
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      places.push(match.index);
      pattern.lastIndex = match.index + 1;
    }
    return places;
  };
}

/** Of four bytes. */
function hashAt(bytes: Uint8Array, at: number): number {
  const word =
    (bytes[at] as number) |
    ((bytes[at + 1] as number) << 8) |
    ((bytes[at + 2] as number) << 16) |
    ((bytes[at + 3] as number) << 24);
  return Math.imul(word, 0x9e3779b1) >>> (32 - HASH_BITS);
}

/**
 * Takes a time that does not depend on the number of prefixes.
 * A prefix has six bytes at least, so of every third run of four bytes, one lies within it.
 */
function byHash(prefixes: string[]): PlacesIn {
  // By a run's hash, a bit for each offset that it has in some prefix.
  const offsetsOf = new Uint8Array(1 << HASH_BITS);
  for (const prefix of prefixes) {
    const bytes = bytesOf(prefix);
    for (const offset of [0, 1, 2]) (offsetsOf[hashAt(bytes, offset)] as number) |= 1 << offset;
  }
  return (text) => {
    const bytes = bytesOf(text);
    const places: number[] = [];
    let counted = 0;
    let index = 0;
    for (let at = 0; at + 4 < bytes.length; at += 3) {
      const offsets = offsetsOf[hashAt(bytes, at)];
      for (let offset = 2; offsets && offset >= 0; offset--) {
        if (!(offsets & (1 << offset))) continue;
        while (counted < at - offset) index += UNITS[bytes[counted++] as number] as number;
        places.push(index);
      }
    }
    return places;
  };
}

/** Gives, in order, the places where one of these prefixes may start. None is missed, but a few are wrong. */
export const prefixFinder = (prefixes: string[]): PlacesIn =>
  prefixes.length > MOST_IN_A_PATTERN ? byHash(prefixes) : byPattern(prefixes);
