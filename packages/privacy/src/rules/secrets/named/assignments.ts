import { isGibberish, isJumble, looksRandom, matchAt } from '../../finding.ts';
import { lineBefore, linesAfter, NEXT_LINE, type Piece, PREFIX_OF_LINE, QUOTED, unwrapped } from '../patterns.ts';
import { isNoSecret, isNoWord, isPassphrase, isSecretLiteral, isVariableName, isWords } from '../values.ts';
import { CREDENTIAL_WORD, type NameKind } from './secret-names.ts';

/** A telling name at its place in a text. */
export interface Name extends Piece {
  end: number;
  kind: NameKind;
}

/** Reads the secrets that go with a name, in one of the ways in which the two are written. */
export type Form = (text: string, name: Name) => Piece[] | undefined;

/** `=`, `:`, `=>`, `?=`, with a type or Markdown's stars around it. */
const SEPARATOR =
  /(?: \d(?=:))?\\?["'`]?\]?(?:\*\*)?(?:(?:: ?| )[\w&[\]?]{1,16} = |[ \t]{0,60}(?:[:?+]=|=>|<-(?= )|=(?![=~])|:(?!:)|：)(?:\*\*(?= ))?[ \t]{0,60})(?:[bru@](?=["']))?/y;
/** Runs on over `&` and `;`, unless another parameter follows. */
const BARE = /(?:[^\s"'`,;&<>(){}[\]\\]|[&;](?=\w)(?![\w -]{1,30}=))+/y;
/** A value in an environment file can hold any punctuation. */
const BARE_IN_ENV = /[^\s"'`\\]*[^\s"'`\\,;)]/y;
/** So can one that has a settings file's line to itself. */
const REST_OF_LINE = /[^\s"'`\\]*[^\s"'`\\,;:(){}[\]>](?=[ \t]*(?:\r?\n|$| #))/y;
const PHRASE = /[a-z]+(?: [a-z]+){3,}(?=\r?\n|$)/y;
const IDENTIFIER = /^[:@$!*&]?[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)*[!?.:]?$/;

/** `form.password1`. */
const MEMBER = /^(?:[a-z_]+\.)+\w*(?:[Pp]ass|[Tt]oken|[Ss]ecret|[Kk]ey)[a-z]*\d?$/;

const endsLine = (after: string): boolean => /^(?:\r?\n|$| #)/.test(after);
const isConstant = (name: string): boolean => /^[A-Z\d_]+$/.test(name);

/** Without quotes a value is usually code, so it must look like nothing else. */
function isBareSecret({ text: name, kind }: Name, value: string, separator: string, after: string): boolean {
  if (isNoSecret(value) || /^[([]/.test(after) || /^[!&*@:$?+]\D*$|^\|/.test(value)) return false;
  if (kind === 'pin') return /^\d{4,8}$/.test(value);
  const isIdentifier = IDENTIFIER.test(value) && !isGibberish(value.replace(/^[a-z]+\d*\./, ''));
  if (MEMBER.test(value) || (/^(?:password|passwd|pwd|token|secret)[12]$/.test(value) && separator.includes(' =')))
    return false;
  if (isIdentifier && (/[.:>]./.test(value) || isVariableName(value)) && !/\d{3}$/.test(value)) return false;
  const inEnvironment = isConstant(name) && (separator === '=' || (separator === ': ' && endsLine(after)));
  if (inEnvironment && kind !== 'vague')
    return kind === 'password' || (value.length >= 6 && value !== name.toLowerCase());
  if (isIdentifier && CREDENTIAL_WORD.test(value) && !/\d\d!?$/.test(value) && /^\D+\d?$|[_.]/.test(value))
    return false;
  if (/^(?:--?)?[a-z][\w-]*=$/i.test(value) && isWords(value.slice(0, -1))) return false;
  if (kind !== 'password') {
    const isType = isIdentifier && /^[A-Z]/.test(value) && /^\D+\d+[A-Z]\D+$|^\D+$/.test(value);
    if (isPassphrase(value)) return kind === 'secret';
    // `token:read`, and the parts of an ARN or a cache key.
    if (separator === ':' && !(value.length >= 16 && isGibberish(value))) return false;
    const shortest = kind === 'secret' || /pass$|pw$/i.test(name) ? 8 : 12;
    return value.length >= shortest && looksRandom(value) && !isType && isSecretLiteral(name, value);
  }
  if (value.length < 4) return false;
  if (separator === '=' && /^[;&]\w/.test(after) && (value.length >= 10 || !isIdentifier)) return true;
  const inSettings = separator === '=' ? !/^[,)]/.test(after) : /^(?:: +| += +)$/.test(separator) && endsLine(after);
  if (looksRandom(value) && !isWords(value)) return true;
  const isPlain = /^[a-z]+$/.test(value) && !separator.includes(' =');
  return (
    inSettings &&
    (isIdentifier ? isPlain || isJumble(value) : isNoWord(value) || /^\d+$/.test(value) || isSecretLiteral(name, value))
  );
}

/** `password = "…"`, `API_KEY=…`, `secret: …`. */
export const assigned: Form = (text, name) => {
  const separator = matchAt(text, name.end, SEPARATOR)?.[0];
  if (!separator) return;
  const start = name.end + separator.length;
  const [, quote = '', literal] = matchAt(text, start, QUOTED) ?? [];
  if (literal !== undefined) {
    // In `log("password: " + x + "…")` the first quote closes a string. In `a ? "password" : "text"` there is no name.
    if (
      /^\s*[+,).]\s|\s[+,]\s*$/.test(literal) ||
      (separator.includes(' :') && /\? *["']$/.test(lineBefore(text, name.start)))
    )
      return [];
    return isSecretLiteral(name.text, literal) ? [{ text: literal, start: start + quote.length }] : undefined;
  }
  const inEnvironment = separator === '=' && isConstant(name.text);
  let value = matchAt(text, start, inEnvironment ? BARE_IN_ENV : BARE)?.[0];
  if (!value) return;
  const phrase = /password|secret/.test(name.kind) && matchAt(text, start, PHRASE)?.[0];
  if (
    phrase &&
    isConstant(name.text) &&
    isPassphrase(phrase) &&
    isSecretLiteral(name.text, phrase) &&
    startsLine(text, name)
  )
    return [{ text: phrase, start }];
  if (!inEnvironment && /^[^\s"'`\\]/.test(text[start + value.length] ?? '') && startsLine(text, name)) {
    const whole = matchAt(text, start, REST_OF_LINE)?.[0];
    if (whole && /\d/.test(whole) && !/[&;]\w+=|^[\w.]+[([]['"\w.]*[)\]]\./.test(whole)) value = whole;
  }
  const end = start + value.length;
  return isBareSecret(name, value, separator, text.slice(end, end + 2)) ? [{ text: value, start }] : undefined;
};

const startsLine = (text: string, name: Name): boolean =>
  /^[\s-]*$/.test(lineBefore(text, name.start).replace(PREFIX_OF_LINE, ''));

const BLOCK_OPENER = /["']?(?:: *[|>][+-]?| *= *<<[-~]?\w+) *\r?\n/y;

/** A YAML block scalar or a here-document: every line that is indented like the first. */
export const block: Form = (text, name) => {
  if (!matchAt(text, name.end, BLOCK_OPENER)) return;
  const pieces: Piece[] = [];
  let indent = 0;
  for (const line of linesAfter(text, name.end)) {
    indent ||= line.text.search(/\S/);
    const piece = unwrapped(line);
    if (indent < 1 || line.text.search(/\S/) !== indent || /^-----|: |:$/.test(piece.text)) break;
    if (isSecretLiteral(name.text, piece.text) || pieces.length) pieces.push(piece);
    else break;
  }
  return pieces;
};

/** Each pattern starts at the end of the name, and ends where a string literal starts. */
const BEFORE_A_LITERAL = new RegExp(
  [
    // A default: `env["DB_PASSWORD"] || "…"`, `getenv("DB_PASSWORD") or "…"`, `password = env.PW ?? "…"`.
    String.raw`(?: ?[:=] ?[\w.]{1,60})?["']?[\])]{0,2} ?(?:\|\||\?\?|\?:|\bor\b|\.unwrap_or\(|\| default\(?) ?`,
    // A wrapper: `password = SecretStr("…")`, `secret := []byte("…")`, `password: str = Field(default="…")`.
    String.raw`(?:: ?\w{1,16})? ?(?::?=|:) ?(?:new )?(?:\[\]byte|Buffer\.from|Secret\w{0,8}(?:::new)?|String(?:::from)?|Some|Field|aws\.String)\((?:default=)?`,
    // A value on the next line.
    `["']? ?[:=] ?${NEXT_LINE}`,
    // A comparison: `password === "…"`.
    String.raw` [!=]==? |\.equals\(`,
  ].join('|'),
  'y',
);
/** A pair or a call: `define("DB_PASSWORD", "…")`, `getenv("DB_PASSWORD", default="…")`. */
const SECOND_ARGUMENT = /["']\)?, ?(?:default(?:Value)? ?[=:] ?)?/y;
/** `setPassword("…")`, `.password("…")`, and `password "…"` in a Gradle or nginx file. */
const SETTER = /\( ?| (?=["'])/y;

export function literalAfter(text: string, index: number, lead: RegExp): Piece | undefined {
  const skipped = matchAt(text, index, lead)?.[0].length;
  const [, quote, literal] = (skipped !== undefined && matchAt(text, index + skipped, QUOTED)) || [];
  return quote && literal ? { text: literal, start: index + (skipped ?? 0) + quote.length } : undefined;
}

export const inCode: Form = (text, name) => {
  let piece = literalAfter(text, name.end, BEFORE_A_LITERAL);
  if (!piece) {
    piece = literalAfter(text, name.end, SECOND_ARGUMENT);
    if (piece) {
      // In a list of names, the next name is no value.
      const isSetting = /(?:env|Env|define|fetch|Property|[sp][eu]t)\w*(?:\.get)?\(["']$/.test(
        lineBefore(text, name.start),
      );
      const isLast = /^["'] ?[)\]]/.test(text.slice(piece.start + piece.text.length).slice(0, 3));
      const isFlag = name.text.startsWith('--') && !piece.text.startsWith('-');
      if (/\s/.test(piece.text) || !((isLast || isFlag) && (isSetting || isNoWord(piece.text)))) return;
    }
  }
  if (!piece) {
    piece = literalAfter(text, name.end, SETTER);
    const isSetter = /(?:^|\.)(?:set|with)[A-Z_]/.test(name.text);
    if (!piece || /\s/.test(piece.text) || /(?:^|\.)(?:get|read|fetch|load|find|delete)/i.test(name.text)) return;
    if (!isNoWord(piece.text) && !isSetter) return;
  }
  if (
    !/^["'] ?:/.test(text.slice(piece.start + piece.text.length).slice(0, 3)) &&
    isSecretLiteral(name.text, piece.text)
  )
    return [piece];
};

const NEXT_ITEM = new RegExp(String.raw`["']?${NEXT_LINE}- ["']?([^\s"'-][^\s"']*)`, 'dy');

/** A flag and its value as two items of a YAML list. */
export const inList: Form = (text, name) => {
  const piece =
    name.text.startsWith('--') && /- ["']?$/.test(lineBefore(text, name.start)) && groupAt(text, name.end, NEXT_ITEM);
  return piece && isSecretLiteral(name.text, piece.text) ? [piece] : undefined;
};

/** `${DB_PASSWORD:-…}` in a shell or Compose, `${db.password:…}` in Spring. */
const EXPANSION_DEFAULT = /(?::?[-=]|:(?![?+]))([^\s{}$]+)(?=\})/dy;
/** `<password>…</password>`, with or without attributes and CDATA. */
const ELEMENT = /(?: [^<>\n]{0,80})?>\s{0,40}(?:<!\[CDATA\[)?([^\s<]+?)(?=(?:\]\]>)?\s{0,40}<\/)/dy;

export function groupAt(text: string, index: number, pattern: RegExp): Piece | undefined {
  const span = matchAt(text, index, pattern)?.indices?.find((each, group) => group > 0 && each);
  return span && { text: text.slice(...span), start: span[0] };
}

export const enclosed: Form = (text, name) => {
  const opener = text[name.start - 1];
  const isElement = opener === '<' || (opener === ':' && /<\w+:$/.test(lineBefore(text, name.start)));
  const pattern = isElement ? ELEMENT : text.endsWith('${', name.start) && EXPANSION_DEFAULT;
  const piece = pattern && groupAt(text, name.end, pattern);
  return piece && isSecretLiteral(name.text, piece.text) ? [piece] : undefined;
};

/** Whatever a language or Markdown may put before the value: a type, a default, a line break. */
const LOOSELY_JOINED =
  /((?:[ \t"'`*:=,|?&>[\]\\]|(?<=[=:] ?)\r?\n|value|default|str(?:ing)?|b(?=["'])){1,60})([^\s"'`,;<>()\\*]{8,})(?![^\s"'`,;<>)\\*])/y;

/** A value that is plainly no word or name needs only to stand close behind a telling name. */
export const nearby: Form = (text, name) => {
  if (name.kind !== 'password' && name.kind !== 'secret' && !/token$/i.test(name.text)) return;
  const [whole = '', joint = '', value = ''] = matchAt(text, name.end, LOOSELY_JOINED) ?? [];
  if (!value || (joint === ':' && value.length < 16) || !(/_|^[A-Z]+$/.test(name.text) || /[:="'`]/.test(joint)))
    return;
  if (
    !/\d/.test(value) ||
    !isGibberish(value) ||
    isNoSecret(value) ||
    /[.[]/.test(value.slice(0, 12)) ||
    /&\w*=?$|&\w+=|^(?:[a-z_]+|[A-Z][A-Z\d_]*)=[^=]/.test(value)
  )
    return;
  // A commit in backticks, after a sentence that ends in the word.
  if (/^[\da-f]{7,12}$/.test(value) && !/[:=]/.test(joint)) return;
  return [{ text: value, start: name.end + whole.length - value.length }];
};
