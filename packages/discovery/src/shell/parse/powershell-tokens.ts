import type { Budget } from './program.ts';

/** A piece of a word. `expands` text may hold variables and backtick escapes. */
export type Piece =
  | { type: 'verbatim' | 'expands' | 'bare'; text: string }
  | { type: 'group'; opening: string; text: string; tokens: Token[] };

export type Token = { start: number; end: number } & (
  | { type: 'word'; pieces: Piece[] }
  | { type: 'operator'; text: string }
);

const BLANK = /(?:[^\S\n]|`\r?\n|<#[\s\S]*?(?:#>|$)|#.*)+/y;
const OPERATOR = /&&|\|\||[\d*]?>&\d|[\d*]?>>?|[;\n|&]|[+-]?=(?!=)/y;
const OPENING = /[$@]?\(|@?\{/y;
const PIECES: [Exclude<Piece['type'], 'group'>, RegExp][] = [
  ['verbatim', /@'[^\S\n]*\n([\s\S]*?)(?:\r?\n'@|$)/y],
  ['expands', /@"[^\S\n]*\n([\s\S]*?)(?:\r?\n"@|$)/y],
  ['verbatim', /'((?:[^']+|'')*)'?/y],
  ['expands', /"((?:\$\((?:[^()]|\([^()]*\))*\)|[^"`]|`[\s\S]|"")*)"?/y],
  // An assignment's variable ends before its sign.
  ['bare', /(\$[\w:]+(?=\+?=)|(?:\$\{[^}\n]*\}|`[^\r\n]|[$@](?![({'"])|[^\s;|&(){}'">`$@])+|[$@])/y],
];

/** Splits PowerShell into words, operators and bracketed groups. `complete` is false if brackets do not pair. */
export function tokensOf(source: string, budget: Budget): { tokens: Token[]; complete: boolean } {
  let position = 0;
  let complete = true;

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = position;
    const match = pattern.exec(source);
    if (match) position = pattern.lastIndex;
    return match;
  }

  function piece(): Piece | null {
    const start = position;
    const opening = take(OPENING)?.[0];
    if (opening) {
      const tokens = budget.spend(() => until(opening.endsWith('(') ? ')' : '}'));
      return { type: 'group', opening, text: source.slice(start, position), tokens };
    }
    for (const [type, pattern] of PIECES) {
      const text = take(pattern)?.[1];
      if (text === undefined) continue;
      const quote = source[start];
      return { type, text: quote === "'" || quote === '"' ? text.replaceAll(quote + quote, quote) : text };
    }
    return null;
  }

  function word(): Piece[] {
    const pieces: Piece[] = [];
    for (let next = piece(); next; next = piece()) {
      pieces.push(next);
      if (next.type === 'bare' && /^\$[\w:]+$/.test(next.text) && /[+=]/.test(source[position] ?? '')) break;
    }
    return pieces;
  }

  function until(closing: string | undefined): Token[] {
    const tokens: Token[] = [];
    for (take(BLANK); position < source.length && source[position] !== closing; take(BLANK)) {
      const start = position;
      const operator = take(OPERATOR)?.[0];
      const pieces = operator ? [] : word();
      if (operator) tokens.push({ type: 'operator', text: operator, start, end: position });
      else if (pieces.length) tokens.push({ type: 'word', pieces, start, end: position });
      else {
        complete = false;
        position++;
      }
    }
    if (source[position] !== closing) complete = false;
    position++;
    return tokens;
  }

  const tokens = until(undefined);
  return { tokens, complete };
}
