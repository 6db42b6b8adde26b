import { escapeRegExp } from '@vibe-replay/model';
import { ASKS, ASKS_FOR_REQUEST, FILLER, inflectionsOf, rootOf, SMALLEST, VAGUE } from './english.ts';
import type { Phrase } from './store/segment.ts';
import { indexedWords, partsOf, SYMBOL_NAMES, unspacedWordsOf, withoutAccents, wordsOf } from './words.ts';

/** A way to write a term, and what a match of it counts for. */
export type Form = Phrase & { weight: number };

/** One word or quoted phrase of a query. Any of its forms may match. */
export interface Term {
  /** As it was typed. */
  text: string;
  forms: Form[];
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
  /** Each two `terms` that were typed side by side, by their positions. They rank higher where they stand together. */
  pairs: { terms: number[]; forms: Phrase[] }[];
  /** The whole query as a phrase, if it has several pieces. */
  verbatim: (Phrase & { pattern: RegExp }) | null;
  /** Whether it has words that are in no pair, such as "the". */
  hasSmallWords: boolean;
  /** Whether it is worded as one, and so is neither keywords nor a pasted message. */
  isQuestion: boolean;
  /** Whether it asks what the user said. */
  wantsRequest: boolean;
}

/** A word or a quoted phrase, as it was typed. */
interface Piece {
  text: string;
  words: string[];
  isQuoted: boolean;
}

const MOST_TERMS = 24;
const MOST_WORDS = 48;
const SHORTEST_PREFIX = 3;
const VAGUE_WEIGHT = 0.3;
const INFLECTION_WEIGHT = 0.8;
export const PREFIX_WEIGHT = 0.4;

const phraseOf = (words: string[]): Phrase => ({ words: indexedWords(words.slice(0, MOST_WORDS).join(' ')) });

const literal = (word: string): string => escapeRegExp(withoutAccents(word));

const verbatimOf = (words: string[]): ParsedQuery['verbatim'] => ({
  ...phraseOf(words),
  pattern: new RegExp(words.slice(0, MOST_WORDS).map(escapeRegExp).join('[\\W_]{1,9}'), 'i'),
});

function anyFormOf(word: string): string {
  const longestFirst = [word, ...inflectionsOf(word)].sort((a, b) => b.length - a.length);
  return `(?:${longestFirst.map(literal).join('|')}|${literal(rootOf(word))}[a-z]*)`;
}

function termOf(text: string, words: string[], isQuoted: boolean): Term {
  const parts = words.flatMap(partsOf);
  const last = words.at(-1)?.toLowerCase() ?? '';
  const isOpen = !isQuoted && last.length >= SHORTEST_PREFIX && !SMALLEST.has(last);
  const endingIn = (word: string): Phrase => phraseOf(words.with(-1, word));
  const forms: Form[] = [{ ...phraseOf(words), weight: 1 }];
  if (isOpen) {
    forms.push(...inflectionsOf(last).map((word) => ({ ...endingIn(word), weight: INFLECTION_WEIGHT })));
    forms.push({ ...endingIn(rootOf(last)), isPrefix: true, weight: PREFIX_WEIGHT });
  }
  if (parts.length > words.length) forms.push({ ...phraseOf(parts), weight: PREFIX_WEIGHT });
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
    forms: [{ words: [word], weight: 1 }],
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
  const pieces: Piece[] = [...query.matchAll(/["“]([^"”]*)["”]|[^\s"]+/g)]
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
  const keys = terms.map(({ isRequired, forms }) => `${isRequired} ${forms[0]?.words}`);
  const distinct = new Map(terms.map((term, index) => [keys[index], term]));
  const positionOf = (piece: Piece): number => [...distinct.keys()].indexOf(keys[telling.indexOf(piece)]);
  const pairs = pieces.slice(1, MOST_TERMS).flatMap((piece, index) => {
    const before = pieces[index];
    if (!before || !telling.includes(before) || !telling.includes(piece)) return [];
    const words = [...before.words, ...piece.words];
    const last = words.at(-1)?.toLowerCase() ?? '';
    const forms = [last, ...inflectionsOf(last)].map((word) => phraseOf(words.with(-1, word)));
    return { terms: [before, piece].map(positionOf), forms };
  });
  return {
    terms: [...distinct.values()].slice(0, MOST_TERMS),
    pairs,
    verbatim: pieces.length > 1 ? verbatimOf(pieces.flatMap(({ words }) => words)) : null,
    hasSmallWords: pieces.length > pairs.length + 1,
    isQuestion: ASKS.test(query),
    wantsRequest: ASKS_FOR_REQUEST.test(query),
  };
}

/** How many phrases a text has if it has the query word for word: each pair, and the whole if that is more than they. */
export const phrasesIn = ({ pairs, hasSmallWords }: ParsedQuery): number => pairs.length + Number(hasSmallWords);

/** The query with its sentences in Chinese, Japanese or Thai split into words. Quoted phrases stay whole. */
export const splitIntoWords = (query: string): string =>
  query.replace(/(["“][^"”]*["”])|[^\s"]+/g, (piece, quoted) => quoted ?? unspacedWordsOf(piece)?.join(' ') ?? piece);
