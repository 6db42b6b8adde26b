import { grouped } from '@vibe-replay/model';
import { type Find, secretAt, startsWord } from '../finding.ts';
import { fromBase64, unescaped } from './encoded.ts';
import { PREFIX_LENGTH, prefixFinder } from './scan/prefixes.ts';
import { mayBeSpread } from './values.ts';

export const SEEN_ELSEWHERE = 'Seen elsewhere';

const SHORTEST_IN_BASE64 = 7;
/** So much of a secret is masked even without its end. That also bounds the work that a near miss can waste. */
const TELLING_START = 48;

/** In base64 a value has three spellings, by how many bytes stand before it. The digits at its edges vary, and are left off. */
function inBase64(value: string): string[] {
  if (value.length < SHORTEST_IN_BASE64 || /[^ -~]/.test(value)) return [];
  const inside = [0, 1, 2].map((before) =>
    btoa(' '.repeat(before) + value).slice(Math.ceil((before * 4) / 3), Math.floor(((before + value.length) * 4) / 3)),
  );
  return [btoa(value), btoa(`${value}\n`), ...inside];
}

/** A secret that was found in base64 is also a secret in plain text, and so is the password of `user:password`. */
function decodings(value: string): string[] {
  const plain = /^[A-Za-z\d+/]{8,}={0,2}$/.test(value) ? fromBase64(value).trimEnd() : '';
  return /^[!-~]+$/.test(plain) ? [plain, plain.slice(plain.indexOf(':') + 1)] : [];
}

function spellings(value: string): string[] {
  const plain = [...new Set([value, unescaped(value), ...decodings(value)])].filter(mayBeSpread);
  return plain.flatMap((each) => [
    each,
    JSON.stringify(each).slice(1, -1),
    each.replace(/[^\w.~-]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`),
    /\p{Cs}/u.test(each) ? each : encodeURIComponent(each),
    ...inBase64(each),
  ]);
}

/** The first of `sorted[low..high)` whose character at `depth` is `code` or above. */
function firstFrom(sorted: string[], low: number, high: number, depth: number, code: number): number {
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? '').charCodeAt(depth) >= code) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The length of the longest of these values at `index`, or 0. They all share the prefix that stands there. */
function longestAt(text: string, index: number, sorted: string[]): number {
  let [low, high, longest] = [0, sorted.length, 0];
  for (let depth = PREFIX_LENGTH; low < high; depth++) {
    const value = sorted[low] ?? '';
    if (depth >= TELLING_START) longest = depth;
    else if (value.length === depth) {
      // A short word or number can be part of a longer, harmless one.
      const standsAlone = startsWord(text, index) && !/[A-Za-z0-9]/.test(text[index + depth] ?? '');
      if (standsAlone || !/^(?:[A-Za-z\d]{1,7}|\d+)$/.test(value)) longest = depth;
    }
    const code = text.charCodeAt(index + depth);
    low = firstFrom(sorted, low, high, depth, code);
    high = firstFrom(sorted, low, high, depth, code + 1);
  }
  return longest;
}

/** Finds secrets that were recognised in one place wherever else they stand. */
export function knownSecretFinder(secrets: Iterable<string>): Find {
  const values = new Set([...secrets].filter(mayBeSpread).flatMap(spellings));
  if (!values.size) return () => {};
  const byPrefix = grouped([...values].sort(), (value) => value.slice(0, PREFIX_LENGTH));
  const placesIn = prefixFinder([...byPrefix.keys()]);

  return (text, found) => {
    let end = 0;
    for (const place of placesIn(text)) {
      const sorted = place >= end && byPrefix.get(text.slice(place, place + PREFIX_LENGTH));
      if (!sorted) continue;
      const length = longestAt(text, place, sorted);
      if (length) found.push(secretAt(place, length, SEEN_ELSEWHERE));
      end = place + length;
    }
  };
}
