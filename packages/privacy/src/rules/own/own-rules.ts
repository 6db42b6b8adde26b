import { escapeRegExp } from '@vibe-replay/model';
import { eachMatch, type Find, type Finding, MASKS, secretAt } from '../finding.ts';
import { spellingFinder } from './spellings.ts';

/** What the user adds to the built-in rules, and takes from them. */
export interface OwnRules {
  literals: string[];
  patterns: string[];
  exceptions: string[];
}

export const NO_OWN_RULES: OwnRules = { literals: [], patterns: [], exceptions: [] };

const LITERAL_RULE = 'Your text';
/** Between two words of a literal: any space, written out or escaped, with a diff's sign or a listing's line number. */
const GAP = String.raw`(?:\s|\\[nrt]|(?<=\n)[+-]|(?<=\n {0,8})\d{1,7}[\t→]){1,400}`;
const LINE_PREFIX = /^[+-]?\s*(?:\d+[\t→]\s*)?/;
/** The engine refuses a huge pattern, so a longer literal is found as overlapping pieces. */
const PIECE = 400;
/** A hunk may show only some lines of a literal. Shorter ones would match ordinary text. */
const TELLING_LINE = 16;

function piecesOf(text: string): string[] {
  const pieces = [text.slice(-PIECE)];
  for (let start = 0; start + PIECE < text.length; start += PIECE / 2) pieces.push(text.slice(start, start + PIECE));
  return pieces;
}

function literalPatterns(literal: string): RegExp[] {
  const lines = literal.split('\n').filter((line) => line.trim().length >= TELLING_LINE);
  const inUrl = encodeURIComponent(literal.replace(/\p{Cs}/gu, ''));
  const spellings = [literal, JSON.stringify(literal).slice(1, -1), inUrl, ...lines];
  const pieces = new Set(spellings.flatMap(piecesOf).map((piece) => piece.trim()));
  pieces.delete('');
  return [...pieces].map((piece) => new RegExp(piece.split(/\s+/).map(escapeRegExp).join(GAP), 'gi'));
}

/** Line by line, so that a diff keeps its shape. */
function addLines({ 0: whole, index }: RegExpExecArray, rule: string, found: Finding[]): void {
  for (const { 0: line, index: offset } of whole.matchAll(/[^\r\n]+/g)) {
    const skipped = offset ? (LINE_PREFIX.exec(line)?.[0].length ?? 0) : 0;
    if (skipped < line.length) found.push(secretAt(index + offset + skipped, line.length - skipped, rule));
  }
}

/** Drops the findings that lie within any of these texts. */
function dropWithin(text: string, kept: RegExp[], found: Finding[]): Finding[] {
  let rest = found;
  for (const pattern of kept) {
    if (!rest.length || text.search(pattern) < 0) continue;
    const endOfKept = new Uint32Array(text.length);
    eachMatch(text, pattern, ({ 0: whole, index }) =>
      endOfKept.fill(index + whole.length, index, index + whole.length),
    );
    rest = rest.filter(({ start, end }) => end > (endOfKept[start] ?? 0));
  }
  return rest;
}

const anyCase = (text: string): RegExp => new RegExp(escapeRegExp(text), 'gi');

/** Finds the user's literals, as typed and in other spellings, and their patterns, except in an earlier mask. */
export function ownFinder({ literals, patterns }: OwnRules): Find {
  const masks = Object.values(MASKS).map(anyCase);
  const texts = literals.map((literal) => literal.trim()).filter(Boolean);
  const findSpellings = spellingFinder(texts);
  const rules = [
    ...texts.flatMap(literalPatterns).map((pattern) => ({ rule: LITERAL_RULE, pattern })),
    ...patterns.map((source) => ({ rule: 'Your pattern', pattern: new RegExp(source, 'gm') })),
  ];
  return (text, found) => {
    const own = findSpellings(text).map(([start, end]) => secretAt(start, end - start, LITERAL_RULE));
    for (const { rule, pattern } of rules) {
      eachMatch(text, pattern, (match) => {
        addLines(match, rule, own);
        // A pattern can match nothing at all.
        return match.index + 1;
      });
    }
    for (const finding of dropWithin(text, masks, own)) found.push(finding);
  };
}

/** In lower case. Asking to mask the very same text overrides an exception. */
export function exceptionsOf({ literals, exceptions }: OwnRules): Set<string> {
  const texts = new Set(exceptions.map((text) => text.toLowerCase()));
  for (const literal of ['', ...literals]) texts.delete(literal.toLowerCase());
  return texts;
}

export function except(exceptions: Set<string>, find: Find): Find {
  if (!exceptions.size) return find;
  const kept = [...exceptions].map(anyCase);
  return (text, found) => {
    const all: Finding[] = [];
    find(text, all);
    for (const finding of dropWithin(text, kept, all)) found.push(finding);
  };
}
