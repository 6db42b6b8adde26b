// The other ways to write a name. Every repeat in these patterns is bounded, and no two of its alternatives
// match the same characters, so a search takes time in proportion to the text.
import { escapeRegExp } from '@vibe-replay/model';
import { eachMatch } from '../finding.ts';
import { decoded, originsOf } from './decoded-text.ts';

export type Span = [start: number, end: number];

const SYMBOLS = String.raw`\xa1-\xbf\u2010-\u2bff\u3000-\u3003\u30fb`;
const PUNCTUATION = String.raw`[\s!-/:-@[-\x60{-~${SYMBOLS}]`;
const ACCENT = String.raw`[\u0300-\u036f]{0,3}`;
/** An HTML tag, or the address of a Markdown link. */
const MARKUP = String.raw`<\/?[a-z][^<>]{0,200}>|\]\([./#]{0,9}[a-z\d][^()\s]{0,300}\)`;
/** Between two letters of a word: formatting, an apostrophe, or a hyphen at the end of a line. */
const IN_WORD = String.raw`(?:[*_~\x60'[\]]|${MARKUP}|-\r?\n){0,6}`;
/** Between two words on a line. What ends a sentence or belongs to an expression, as in `acme = tools()`, parts them. */
const IN_LINE = String.raw`(?:[ \t\r"#&'*+,/<>@[-\x60|~${SYMBOLS}-]|[.:](?!\s)|\\[rt]|${MARKUP}){0,40}`;
const ANY_PUNCTUATION = String.raw`(?:(?!\n)${PUNCTUATION}|\\[rt]|${MARKUP}){0,40}`;
/** A diff's sign, indentation, and a comment's leader in any language. */
const LEADER = String.raw`(?:${PUNCTUATION}|\\[nrt]|${MARKUP}){0,200}`;
/** As a listing or `grep -n` prints it. */
const LINE_NUMBER = String.raw`(?:[a-z][\w./-]{0,200}[:-])?\d{1,7}(?=\\t|[\t→:|│-]| [^a-z\d])`;
const NEXT_LINE = String.raw`(?:\n|\\n)${LEADER}(?:${LINE_NUMBER}${LEADER})?(?:(?:rem|dnl) {1,9})?`;

/** What stays of a match, so that Markdown, JSON, paths and diffs keep their shape. */
const STRUCTURE = new RegExp(
  String.raw`(?:${NEXT_LINE}|${MARKUP}|\\[rt](?=${PUNCTUATION})|${PUNCTUATION}){1,400}`,
  'gi',
);
/** A gap that is masked along with the words. */
const PLAIN_GAP = /^(?:[ &',.+\u2010-\u2015-]+|_)$/;
const TYPED_GAP = new RegExp(`(${PUNCTUATION}+|(?<=\\p{Ll}\\p{M}*)(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2}))`, 'u');
const TYPED_FORMATTING =
  /<\/?(?:a|b|code|em|i|mark|span|strong|u|wbr)\b[^<>]*>|\]\([^()\s]*\)|\*+|`|~~|^[_"']+|[_"']+$/gi;

/** From this many letters on, a name is unlikely to turn up by chance in other words. */
const DISTINCT = 8;
/** Long enough to be recognised at the start of a compound. */
const LONG_WORD = /^[A-Za-z](?:[a-z]|\p{M}){5,}$/u;
/** A longer text is a passage or a key, which is only sought as it stands. */
const LONGEST_NAME = 2000;
const LONGEST_WORD = 64;
const WORDS_IN_PATTERN = 16;

/** `ü` is also written `u` and `ue`, and `å` as `a` and `aa`. */
function letterPattern(letter: string, isDistinct: boolean): string {
  const [base = '', next = ''] = letter;
  if (letter === 'a\u030a' || letter === 'aa') return letter === 'aa' ? 'a[a\u030a]' : `a(?:a|${ACCENT})`;
  if (next === 'e') return isDistinct ? `${base}e?${ACCENT}` : `${base}[e\u0308]${ACCENT}`;
  const mayTakeE = 'aou'.includes(base) && (isDistinct || next === '\u0308');
  return mayTakeE ? `${base}(?:e|${ACCENT})` : escapeRegExp(base) + ACCENT;
}

const lettersOf = (word: string): string[] =>
  word.toLowerCase().match(/[aou]e(?![\u0300-\u036f])|aa|.[\u0300-\u036f]*/gsu) ?? [];

/** A long word may be two that were typed as one: `acmetools`. */
function wordPattern(word: string, isDistinct: boolean): string {
  const letters = lettersOf(word);
  const maySplit = (index: number): boolean => letters.length >= DISTINCT && index > 2 && index < letters.length - 2;
  const before = (index: number): string => (index ? IN_WORD : '') + (maySplit(index) ? '[ .+-]?' : '');
  return letters.map((letter, index) => before(index) + letterPattern(letter, isDistinct)).join('');
}

function gapPattern(typed: string, wordBefore: string): string {
  // A full stop follows an initial or an abbreviation, as in "J. Smith".
  const isFree = /[^\s_+&.-]|\.\s/.test(typed);
  const stop = wordBefore.length <= 2 ? String.raw`(?:\.(?=\s))?` : '';
  const gap = `${isFree ? ANY_PUNCTUATION : stop + IN_LINE}(?:${NEXT_LINE})?`;
  return typed.includes('&') ? `${gap}(?:[au]nd${gap})?` : gap;
}

/** The name's words with any joiner or none. Nothing for a name like `C++` or `1.2`, which its punctuation makes. */
function loosePatterns(name: string): string[] {
  const parts = name
    .replace(TYPED_FORMATTING, '')
    .replace(/(?<=\S)[ _-]and[ _-](?=\S)/gi, '&')
    .replace(/(?<=[a-z])And(?=[A-Z])/g, '&')
    .split(TYPED_GAP);
  const words = parts.flatMap((word, index) => (index % 2 || !word ? [] : [{ word, gap: parts[index - 1] ?? '' }]));
  const letters = words.map(({ word }) => word.replace(/\p{M}/gu, '')).join('');
  const fewest = /^\d*$/.test(letters) ? DISTINCT : words.length > 1 && /^\w+$/.test(letters) ? 4 : 3;
  if (letters.length < fewest || words.some(({ word }) => word.length > LONGEST_WORD)) return [];
  if (words.length === 1 && parts.length > 1) return [];
  const patterns: string[] = [];
  for (let next = 0; next === 0 || next + WORDS_IN_PATTERN / 2 < words.length; next += WORDS_IN_PATTERN / 2) {
    const run = words.slice(next, next + WORDS_IN_PATTERN);
    const pieces = run.map(({ word, gap }, index) => {
      const before = run[index - 1];
      return (before ? gapPattern(gap, before.word) : '') + wordPattern(word, letters.length >= DISTINCT);
    });
    patterns.push(pieces.join(''));
  }
  return patterns;
}

/** The name with its own punctuation. */
const strictPattern = (name: string): string =>
  lettersOf(name)
    .map((letter) => letterPattern(letter, false))
    .join('');

/** Whether two characters are in one word. `camelCase` and `name2` hold two. */
const isInWord = (text: string, index: number): boolean =>
  index > 0 &&
  /^(?:[A-Za-z\p{M}][a-z]|[A-Z][A-Z](?![a-z])|\d\d)/u.test(text.slice(index - 1, index + 2)) &&
  !/\\[nrt]$/.test(text.slice(Math.max(0, index - 2), index));

/** A short name, or one with a space in it, must not be the mere end or start of other words. */
function standsApart(text: string, { 0: match, index }: RegExpExecArray): boolean {
  const length = /\s/.test(match) ? 0 : match.length;
  const end = index + match.length;
  const endsWord = !isInWord(text, end) || (text[end] === 's' && !isInWord(text, end + 1));
  return (length >= DISTINCT || !isInWord(text, index)) && (length >= DISTINCT || LONG_WORD.test(match) || endsWord);
}

function addWords({ 0: match, index }: RegExpExecArray, spans: Span[]): void {
  let start = 0;
  for (const { 0: gap, index: at } of match.matchAll(STRUCTURE)) {
    // What looks like a line number or a tag at the very end is the name's last word.
    if (PLAIN_GAP.test(gap) || at + gap.length === match.length) continue;
    spans.push([index + start, index + at]);
    start = at + gap.length;
  }
  spans.push([index + start, index + match.length]);
}

/** Finds where a text holds any of the names in a spelling that a reader would recognise. */
export function spellingFinder(typed: string[]): (text: string) => Span[] {
  const names = typed.filter((name) => name.length <= LONGEST_NAME).map((name) => decoded(name).trim());
  const compiled = (sources: string[]): RegExp[] => [...new Set(sources)].map((source) => new RegExp(source, 'gi'));
  const strict = compiled(names.filter((name) => /^.{1,400}$/.test(name)).map(strictPattern));
  const loose = compiled(names.flatMap(loosePatterns));
  if (!names.length) return () => [];

  const spansIn = (text: string): Span[] => {
    const spans: Span[] = [];
    for (const pattern of strict)
      eachMatch(text, pattern, (match) => {
        if (standsApart(text, match)) spans.push([match.index, match.index + match[0].length]);
      });
    for (const pattern of loose)
      eachMatch(text, pattern, (match) => {
        if (standsApart(text, match)) addWords(match, spans);
        // A tag or an address within the match can hold the name again.
        pattern.lastIndex = match.index + 1;
      });
    return spans;
  };

  return (text) => {
    // What looks like a code may be none, as in "100%acme", so the text is also read as it stands.
    const spans = spansIn(text);
    const plain = decoded(text);
    const hidden = plain === text ? [] : spansIn(plain);
    if (!hidden.length) return spans;
    const { starts, ends } = originsOf(text, plain.length);
    return spans.concat(hidden.map(([start, end]): Span => [starts[start] ?? 0, ends[end - 1] ?? 0]));
  };
}
