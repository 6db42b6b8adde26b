import { escapeRegExp } from '@vibe-replay/model';
import { isCommonWord } from './common-words.ts';
import { eachMatch, type Finding, secretAt, startsWord } from './finding.ts';

const PREFIX_LENGTH = 6;
/** Keeps each pattern well inside what the engine compiles. */
const PREFIXES_PER_PATTERN = 1000;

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

/** Finds secrets that were recognised in one place wherever else they stand. */
export function knownSecretFinder(secrets: Iterable<string>): (text: string, found: Finding[]) => void {
  const values = new Set([...secrets].filter(isDistinctive).flatMap(spellings).filter(isDistinctive));
  const lengthsByPrefix = new Map<string, Set<number>>();
  for (const value of [...values].sort((a, b) => b.length - a.length)) {
    const prefix = value.slice(0, PREFIX_LENGTH);
    lengthsByPrefix.set(prefix, (lengthsByPrefix.get(prefix) ?? new Set<number>()).add(value.length));
  }
  const prefixes = [...lengthsByPrefix.keys()].map(escapeRegExp);
  const patterns: RegExp[] = [];
  while (prefixes.length) patterns.push(new RegExp(prefixes.splice(0, PREFIXES_PER_PATTERN).join('|'), 'g'));

  return (text, found) => {
    for (const pattern of patterns) {
      eachMatch(text, pattern, ({ 0: prefix, index }) => {
        pattern.lastIndex = index + 1;
        for (const length of lengthsByPrefix.get(prefix) ?? []) {
          const value = text.slice(index, index + length);
          if (!values.has(value)) continue;
          // A short word or number can be part of a longer, harmless one.
          const standsAlone = startsWord(text, index) && !/[A-Za-z0-9]/.test(text[index + length] ?? '');
          if (!standsAlone && /^(?:[A-Za-z]{1,11}|\d+)$/.test(value)) continue;
          found.push(secretAt(index, value.length, 'Seen elsewhere'));
          return index + value.length;
        }
      });
    }
  };
}
