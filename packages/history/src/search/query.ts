import { escapeRegExp } from '@vibe-replay/model';
import { FILLER, inflectionsOf, rootOf, SMALLEST, VAGUE } from './english.ts';
import { partsOf, SYMBOL_NAMES, unspacedWordsOf, wordsOf } from './words.ts';

/** One word or quoted phrase of a query. Any of its forms may match. */
export interface Term {
  /** As it was typed. */
  text: string;
  /** FTS phrases, each with what a match counts for. They hold only letters and digits, so none is a syntax error. */
  forms: { phrase: string; weight: number }[];
  /** Finds the term in text whose accents have been removed. */
  pattern: RegExp;
  /** Whether it also finds longer words. */
  isOpen: boolean;
  /** A quoted phrase must be in every hit. */
  isRequired: boolean;
  /** How much of the query it is, beside the other terms. */
  weight: number;
}

export interface ParsedQuery {
  terms: Term[];
  /** FTS phrases for the words that were typed side by side, which rank higher where they stand together. */
  pairs: string[];
  /** The whole query as an FTS phrase, unless the pairs already cover all of it. */
  verbatim: string | null;
}

const MOST_TERMS = 24;
const MOST_WORDS = 48;
const SHORTEST_PREFIX = 3;
const VAGUE_WEIGHT = 0.3;
const INFLECTION_WEIGHT = 0.8;
export const PREFIX_WEIGHT = 0.4;

/** Keeps every character's position, so that a match can be shown in the original. */
export const withoutAccents = (text: string): string =>
  text.replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (char) => char.normalize('NFD')[0] ?? char);

const phraseOf = (words: string[], ending = ''): string =>
  `"${words.slice(0, MOST_WORDS).join(' ').toLowerCase()}${ending}"`;

const literal = (word: string): string => escapeRegExp(withoutAccents(word));

function anyFormOf(word: string): string {
  const longestFirst = [word, ...inflectionsOf(word)].sort((a, b) => b.length - a.length);
  return `(?:${longestFirst.map(literal).join('|')}|${literal(rootOf(word))}[a-z]*)`;
}

function termOf(text: string, words: string[], isQuoted: boolean): Term {
  const parts = words.flatMap(partsOf);
  const last = words.at(-1)?.toLowerCase() ?? '';
  const isOpen = !isQuoted && last.length >= SHORTEST_PREFIX && !SMALLEST.has(last);
  const endingIn = (word: string, ending?: string): string => phraseOf(words.with(-1, word), ending);
  const forms = [{ phrase: phraseOf(words), weight: 1 }];
  if (isOpen) {
    forms.push(...inflectionsOf(last).map((word) => ({ phrase: endingIn(word), weight: INFLECTION_WEIGHT })));
    forms.push({ phrase: endingIn(rootOf(last), '*'), weight: PREFIX_WEIGHT });
  }
  if (parts.length > words.length) forms.push({ phrase: phraseOf(parts), weight: PREFIX_WEIGHT });
  const source = parts
    .slice(0, MOST_WORDS)
    .map((part, index) => (isOpen && index === parts.length - 1 ? anyFormOf(part.toLowerCase()) : literal(part)))
    .join('[^\\p{L}\\p{N}]{0,40}');
  const weight = !isQuoted && VAGUE.has(words.join(' ').toLowerCase()) ? VAGUE_WEIGHT : 1;
  return { text, forms, pattern: new RegExp(source, 'giu'), isOpen, isRequired: isQuoted, weight };
}

function symbolTerm(text: string, isQuoted: boolean): Term | undefined {
  const word = SYMBOL_NAMES.get(text.toLowerCase());
  if (!word) return undefined;
  return {
    text,
    forms: [{ phrase: phraseOf([word]), weight: 1 }],
    pattern: new RegExp(escapeRegExp(text), 'gi'),
    isOpen: false,
    isRequired: isQuoted,
    weight: 1,
  };
}

/**
 * Words and "quoted phrases". There are no operators: `foo-bar`, `a.b(` and `NOT` are all just text.
 * Words such as "why" and "the" are dropped, unless one is the whole query.
 */
export function parseQuery(query: string): ParsedQuery {
  const pieces = [...query.matchAll(/["“]([^"”]*)["”]|[^\s"]+/g)]
    .map(([piece, quoted]) => ({ text: quoted ?? piece, words: wordsOf(piece), isQuoted: quoted !== undefined }))
    .filter(({ words }) => words.length);
  const telling = pieces.filter(
    ({ words, isQuoted }) => isQuoted || pieces.length === 1 || !FILLER.has(words.join('').toLowerCase()),
  );
  const terms = telling.map(({ text, words, isQuoted }) => {
    const name = text.replace(/[?,.]$/, '');
    const isPossessive = !isQuoted && pieces.length > 1 && /\p{L}['’]s$/u.test(name);
    return symbolTerm(name, isQuoted) ?? termOf(name, isPossessive ? words.slice(0, -1) : words, isQuoted);
  });
  const distinct = new Map(terms.map((term) => [`${term.isRequired} ${term.forms[0]?.phrase}`, term]));
  const pairs = pieces.slice(1, MOST_TERMS).flatMap((piece, index) => {
    const before = pieces[index];
    if (!before || !telling.includes(before) || !telling.includes(piece)) return [];
    const words = [...before.words, ...piece.words];
    const last = words.at(-1)?.toLowerCase() ?? '';
    return [last, ...inflectionsOf(last)].map((word) => phraseOf(words.with(-1, word))).join(' OR ');
  });
  const verbatim = pieces.length > pairs.length + 1 ? phraseOf(pieces.flatMap(({ words }) => words)) : null;
  return { terms: [...distinct.values()].slice(0, MOST_TERMS), pairs, verbatim };
}

/** The query with its sentences in Chinese, Japanese or Thai split into words. Quoted phrases stay whole. */
export const splitIntoWords = (query: string): string =>
  query.replace(/(["“][^"”]*["”])|[^\s"]+/g, (piece, quoted) => quoted ?? unspacedWordsOf(piece)?.join(' ') ?? piece);
