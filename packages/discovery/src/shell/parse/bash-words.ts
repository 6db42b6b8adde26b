import type { HereDoc, ParsedScript, Word as Syntax, WordPart } from 'unbash';
import type { Program, Word } from './program.ts';

/** What a word's expansions need from the shell. */
export interface Expander {
  variable(name: string): string | undefined;
  /** Reads a substituted script, and gives what it prints if the line spells that out. */
  substitute(script: ParsedScript | undefined): string | undefined;
}

/** Variables can double a text again and again. */
const MAX_VALUE_LENGTH = 2_000_000;

function expansionOf(part: WordPart, shell: Expander): string | undefined {
  switch (part.type) {
    case 'SimpleExpansion':
      return shell.variable(part.text.slice(1));
    case 'ParameterExpansion':
      return part.operation || part.prefix || part.index ? undefined : shell.variable(part.parameter);
    case 'CommandExpansion':
      return shell.substitute(part.script)?.replace(/(?<!\n)\n+$/, '');
    case 'ProcessSubstitution':
      shell.substitute(part.script);
      return undefined;
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    default:
      return undefined;
  }
}

function join(parts: readonly WordPart[], shell: Expander): Word {
  const word: Word = { value: '', literal: true };
  for (const part of parts) {
    if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') {
      const inner = join(part.parts, shell);
      word.value += inner.value;
      word.literal &&= inner.literal;
    } else if (part.type === 'Glob' || part.type === 'ExtendedGlob' || part.type === 'BraceExpansion') {
      word.value += part.text;
      word.isPattern = true;
      word.literal &&= !/[$`]/.test(part.text);
    } else {
      const value = expansionOf(part, shell);
      word.value += value ?? part.text;
      word.literal &&= value !== undefined;
    }
  }
  if (word.value.length > MAX_VALUE_LENGTH) throw new RangeError('A word is too long.');
  return word;
}

export const wordOf = ({ parts, value }: Syntax, shell: Expander): Word =>
  parts ? join(parts, shell) : { value, literal: true };

/** The arguments that a word becomes: an unquoted variable is split at spaces. */
export function wordsOf(syntax: Syntax, shell: Expander): Word[] {
  const word = wordOf(syntax, shell);
  if (!word.literal || !/^\$\{?\w+\}?$/.test(syntax.text)) return [word];
  return (word.value.match(/\S+/g) ?? []).map((value) => ({
    value,
    literal: true,
    ...(/[*?]/.test(value) && { isPattern: true }),
  }));
}

export function hereDocumentOf({ body, delimiter, operator }: HereDoc, shell: Expander): string | null {
  let text = body.text;
  if (!delimiter?.quoted) {
    const expanded = body.parts && join(body.parts, shell);
    if (expanded && !expanded.literal) return null;
    text = expanded?.value ?? text.replace(/\\([$`\\])|\\\n/g, '$1');
  }
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' };

function unescaped(text: string): string | null {
  if (/\\[^ntr]/.test(text.replaceAll('\\\\', ''))) return null;
  return text.replace(/\\(.)/g, (typed, letter: string) => ESCAPES[letter] ?? typed);
}

function echoed(values: string[]): string | null {
  const flags = /^-[neE]+$/.test(values[0] ?? '') ? (values[0] ?? '') : '';
  const text = values.slice(flags ? 1 : 0).join(' ') + (flags.includes('n') ? '' : '\n');
  if (flags.includes('e')) return unescaped(text);
  // Without -e, zsh expands escapes and Bash does not.
  return /\\[abcefnrtv0x\\]/.test(text) ? null : text;
}

function formatted(values: string[]): string | null {
  const [typed = '', ...rest] = values[0] === '--' ? values.slice(1) : values;
  const format = unescaped(typed);
  if (format === null || typed === '-v' || /%[^s]/.test(format.replaceAll('%%', ''))) return null;
  if (format.length * rest.length > MAX_VALUE_LENGTH) return null;
  let text = '';
  let used = 0;
  do text += format.replace(/%[s%]/g, (mark) => (mark === '%%' ? '%' : (rest[used++] ?? '')));
  while (used > 0 && used < rest.length);
  return text;
}

/** What a program prints, where its line spells that out: `echo`, `printf`, and `cat` or `tee` of a known input. */
export function printedBy({ name, args, stdin }: Program): string | null {
  const values = args.map(({ value }) => value);
  if (name === 'tee' || (name === 'cat' && values.every((value) => value === '-'))) return stdin;
  if (args.some((word) => !word.literal || word.isPattern)) return null;
  if (name === 'write-output') return `${values.join('\n')}\n`;
  return name === 'echo' ? echoed(values) : name === 'printf' ? formatted(values) : null;
}
