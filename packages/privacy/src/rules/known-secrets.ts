import { escapeRegExp, grouped } from '@vibe-replay/model';
import { isCommonWord } from './common-words.ts';
import { eachMatch, type Find, secretAt, startsWord } from './finding.ts';

export const SEEN_ELSEWHERE = 'Seen elsewhere';

const PREFIX_LENGTH = 6;
/** With more prefixes than this, looking each position up is quicker than one pattern of them all. */
const MOST_IN_A_PATTERN = 1000;
/** So much of a secret is masked even without its end. That also bounds the work that a near miss can waste. */
const TELLING_START = 48;

const NAME_OF_A_SECRET = /^[A-Za-z_]+(?:_key|_id|_token|Key|Id|Token)$/;

/** A short run of letters or of digits is too likely to be an ordinary word or number elsewhere. */
const isDistinctive = (value: string): boolean =>
  value.length >= (/^(?:\d+|[A-Za-z]+)$/.test(value) ? 8 : PREFIX_LENGTH) &&
  !isCommonWord(value) &&
  !NAME_OF_A_SECRET.test(value);

function spellings(value: string): string[] {
  try {
    return [value, decodeURIComponent(value), encodeURIComponent(value)];
  } catch {
    return [value];
  }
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
      if (standsAlone || !/^(?:[A-Za-z]{1,11}|\d+)$/.test(value)) longest = depth;
    }
    const code = text.charCodeAt(index + depth);
    low = firstFrom(sorted, low, high, depth, code);
    high = firstFrom(sorted, low, high, depth, code + 1);
  }
  return longest;
}

/** Finds secrets that were recognised in one place wherever else they stand. */
export function knownSecretFinder(secrets: Iterable<string>): Find {
  const values = new Set([...secrets].filter(isDistinctive).flatMap(spellings).filter(isDistinctive));
  if (!values.size) return () => {};
  const byPrefix = grouped([...values].sort(), (value) => value.slice(0, PREFIX_LENGTH));
  const source =
    byPrefix.size > MOST_IN_A_PATTERN ? `.{${PREFIX_LENGTH}}` : [...byPrefix.keys()].map(escapeRegExp).join('|');
  const pattern = new RegExp(source, 'gs');

  return (text, found) =>
    eachMatch(text, pattern, ({ 0: prefix, index }) => {
      const length = longestAt(text, index, byPrefix.get(prefix) ?? []);
      if (length) found.push(secretAt(index, length, SEEN_ELSEWHERE));
      pattern.lastIndex = index + (length || 1);
    });
}
