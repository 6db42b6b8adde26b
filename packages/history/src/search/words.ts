/** Scripts that are written without spaces. Each character is a word, and a query for several is a phrase. */
const UNSPACED = /[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\u{20000}-\u{323af}]/gu;
const MAY_NEED_WORK = /[\u0300-\u036f\u20d0-\u20ff\u0e00-\u0eff\u3040-\uffef]/;
const HUMP = /[a-z\d][A-Z]|[A-Z][A-Z][a-z]/g;
/** Anything longer is encoded data. */
const LONGEST_IDENTIFIER = 60;

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
/** Separate accents, and the marks that make an emoji of a character. */
const DECORATION = /[\u0300-\u036f]|[\u20d0-\u20ff]|[\ufe00-\ufe0f]/g;

const spaced = (text: string): string =>
  MAY_NEED_WORK.test(text) ? text.normalize('NFKC').replace(DECORATION, '').replace(UNSPACED, ' $& ') : text;

/** Keeps every character's position, so that a match can be shown in the original. */
export const withoutAccents = (text: string): string =>
  text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (char) => char.normalize('NFD')[0] ?? char);

export const wordsOf = (text: string): string[] => spaced(text).match(WORD) ?? [];

/** The words of a text, without case or accents. Greek has two small forms of sigma, and Unicode two of mu. */
export const indexedWords = (text: string): string[] =>
  withoutAccents(spaced(text)).toLowerCase().replaceAll('ς', 'σ').replaceAll('\u00b5', '\u03bc').match(WORD) ?? [];

/** Text as FTS4's `simple` tokenizer needs it. That splits and folds ASCII as `indexedWords` does, and nothing else. */
export const forTokenizer = (text: string): string => (/[^\t\n\r -~]/.test(text) ? indexedWords(text).join(' ') : text);

/** Shorter text is a word or a name, and no sentence. */
const SHORTEST_SENTENCE = 5;
const PARTICLE = /[的了是在和把被吗呢很都也我你\u3040-\u309f]/;

/** The words of a sentence that is written without spaces, or null for other text. Lone characters say too little. */
export function unspacedWordsOf(text: string): string[] | null {
  if ((text.match(UNSPACED)?.length ?? 0) < SHORTEST_SENTENCE) return null;
  const words: string[] = [];
  let wasLone = false;
  for (const { segment, isWordLike } of new Intl.Segmenter('en', { granularity: 'word' }).segment(text)) {
    // The segmenter breaks a word that it does not know into characters, so those are joined again.
    const isLone = !!isWordLike && segment.length === 1 && !PARTICLE.test(segment);
    words.push(isLone && wasLone ? words.pop() + segment : segment);
    wasLone = isLone;
  }
  return words.filter((word) => word.length > 1);
}

/** `parseHTMLTag` has the parts `parse`, `HTML` and `Tag`. */
export const partsOf = (word: string): string[] => word.split(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/);

const isAlphanumeric = (code: number): boolean =>
  (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);

/** Names that are a lone letter without their punctuation, and the word that each is indexed as. */
export const SYMBOL_NAMES = new Map([
  ['c++', 'cplusplus'],
  ['c#', 'csharp'],
  ['f#', 'fsharp'],
]);

function symbolNames(text: string): string {
  const names = /[+][+]|#/.test(text) ? text.match(/\b(?:c\+\+|[cf]#(?![a-z]))/gi) : null;
  return names?.map((name) => `${SYMBOL_NAMES.get(name.toLowerCase())} 0 `).join('') ?? '';
}

/** The parts of each camel-case word in a text, and their neighbouring pairs, so that `username` finds `getUserName`. */
export function identifierParts(text: string): string {
  const words = new Set<string>();
  HUMP.lastIndex = 0;
  while (HUMP.test(text)) {
    let start = HUMP.lastIndex;
    let end = HUMP.lastIndex;
    while (isAlphanumeric(text.charCodeAt(start - 1))) start--;
    while (isAlphanumeric(text.charCodeAt(end))) end++;
    if (end - start <= LONGEST_IDENTIFIER) words.add(text.slice(start, end));
    HUMP.lastIndex = end;
  }
  let all = symbolNames(text);
  for (const parts of [...words].map(partsOf)) {
    const pairs = parts.length > 2 ? parts.slice(1).map((part, index) => parts[index] + part) : [];
    // The filler keeps a phrase from running on into the next word's parts.
    all += `${[...parts, ...pairs].join(' ')} 0 `;
  }
  return all;
}
