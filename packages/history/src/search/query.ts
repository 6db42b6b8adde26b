import { escapeRegExp } from '@vibe-replay/model';
import { partsOf, SYMBOL_NAMES, wordsOf } from './words.ts';

/** One word or quoted phrase of a query. Any of its forms may match. */
export interface Term {
  /** FTS phrases, each with what a match counts for. They hold only letters and digits, so none is a syntax error. */
  forms: { phrase: string; weight: number }[];
  /** Finds the term in text whose accents have been removed. */
  pattern: RegExp;
  /** Whether it also finds longer words. */
  isOpen: boolean;
}

export interface ParsedQuery {
  terms: Term[];
  /** Several words as they were typed, which rank higher where they stand together. */
  together: string | null;
}

const MOST_TERMS = 24;
const MOST_WORDS = 48;
const SHORTEST_PREFIX = 3;
export const PREFIX_WEIGHT = 0.4;
const COMMON = new Set(
  'a an and are as at be by did do does for from how i in is it of on or that the this to was we what when where why with'.split(
    ' ',
  ),
);

/** Keeps every character's position, so that a match can be shown in the original. */
export const withoutAccents = (text: string): string =>
  text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (char) => char.normalize('NFD')[0] ?? char);

const phraseOf = (words: string[], ending = ''): string =>
  `"${words.slice(0, MOST_WORDS).join(' ').toLowerCase()}${ending}"`;

/** How a word starts in its other English forms: `codes` as `code`, `boxes` as `box`, `failing` as `fail`. */
const stemOf = (word: string): string =>
  word.replace(/(?<=ss|x|[cs]h)(?<=\p{L}{3})es$|(?<=\p{L}{3}[^s\d])s$|(?<=\p{L}{4})(?:ing|ed)$/iu, '');

/** `query` and `queries` do not start alike, so each names the other. */
const twinOf = (word: string): string =>
  word.replace(/(?<=\p{L}[^aeiou])(?:y|ies)$/iu, (ending) => (ending.length > 1 ? 'y' : 'ies'));

function termOf(words: string[], isQuoted: boolean): Term {
  const parts = words.flatMap(partsOf);
  const last = words.at(-1) ?? '';
  const isOpen = !isQuoted && last.length >= SHORTEST_PREFIX && !COMMON.has(last.toLowerCase());
  const twin = isOpen ? twinOf(last) : last;
  const forms = [
    { phrase: phraseOf(words), weight: 1 },
    ...(isOpen ? [{ phrase: phraseOf(words.with(-1, stemOf(last)), '*'), weight: PREFIX_WEIGHT }] : []),
    ...(twin === last ? [] : [{ phrase: phraseOf(words.with(-1, twin)), weight: PREFIX_WEIGHT }]),
    ...(parts.length > words.length ? [{ phrase: phraseOf(parts), weight: PREFIX_WEIGHT }] : []),
  ];
  const end = parts.at(-1) ?? '';
  const endings = isOpen ? [end, twinOf(end), stemOf(end)] : [end];
  const source = parts
    .map((part, index) => (index < parts.length - 1 ? [part] : endings))
    .slice(0, MOST_WORDS)
    .map((choices) => `(?:${choices.map((each) => escapeRegExp(withoutAccents(each))).join('|')})`)
    .join('[^\\p{L}\\p{N}]{0,40}');
  return { forms, pattern: new RegExp(source, 'giu'), isOpen };
}

function symbolTerm(text: string): Term | undefined {
  const word = SYMBOL_NAMES.get(text.toLowerCase());
  if (!word) return undefined;
  return {
    forms: [{ phrase: phraseOf([word]), weight: 1 }],
    pattern: new RegExp(escapeRegExp(text), 'gi'),
    isOpen: false,
  };
}

/** Words and "quoted phrases". There are no operators: `foo-bar`, `a.b(` and `NOT` are all just text. */
export function parseQuery(query: string): ParsedQuery {
  const pieces = [...query.matchAll(/["“]([^"”]*)["”]|[^\s"]+/g)]
    .map(([piece, quoted]) => ({ text: quoted ?? piece, words: wordsOf(piece), isQuoted: quoted !== undefined }))
    .filter(({ words }) => words.length);
  const telling = pieces.filter(({ words, isQuoted }) => isQuoted || !COMMON.has(words.join(' ').toLowerCase()));
  return {
    terms: (telling.length ? telling : pieces)
      .slice(0, MOST_TERMS)
      .map(({ text, words, isQuoted }) => symbolTerm(text) ?? termOf(words, isQuoted)),
    together: pieces.length > 1 ? phraseOf(pieces.flatMap(({ words }) => words)) : null,
  };
}

export const expressionOf = (terms: Term[]): string =>
  terms.map(({ forms }) => `(${forms.map(({ phrase }) => phrase).join(' OR ')})`).join(' ');
