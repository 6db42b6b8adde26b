import { eachMatch, type Finding, isPlaceholder, looksRandom, matchAt, secretAt } from './finding.ts';

const NAME_END =
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?|credentials?|auth)(?=\\?["']?\]?[ \t]{0,40}[:=])/gi;
const SEPARATOR = /\\?["']?\]?(?:: ?\w{1,12} = |[ \t]*(?::=|=>|=(?![=~])|:(?!:))[ \t]*)/y;
const QUOTED = /(\\?["'`])((?:(?!\1)[^\n]){1,4000})\1/y;
const BARE = /[^\s"'`,;&<>(){}[\]\\\x1b]{1,4000}/y;
/** A value in an environment file can hold any punctuation. */
const BARE_IN_ENV = /[^\s"'`\\\x1b]{0,4000}[^\s"'`\\\x1b,;)]/y;

const KEY_NAME =
  /(?:api|access|secret|private|auth|signing|encryption|licen[sc]e|master|account|client|app|service|role|subscription)[_.-]?key(?:_base)?$/i;
const NAME_WORD = /pass|pwd|secret|token|key|credential|auth|hash/i;
const KEYWORD =
  /^(?:null|nil|none|undefined|true|false|yes|no|on|off|str(?:ing)?|text|any|unknown|number|int|bool(?:ean)?|bytes|required|optional|await|new|the|same|empty|value|input)[.!?]?$/i;
const IDENTIFIER = /^[:@$!*&]?[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)*[!?.:]?$/;

/** `vague` names are as often a lexer's token or a map's key as a credential. */
type NameKind = 'password' | 'secret' | 'vague';

function kindOfName(name: string): NameKind | null {
  if (/(?:password|passwd|passphrase)$/i.test(name) || /[_.-]pass$|pwd$/i.test(name) || name === 'pass')
    return 'password';
  if (/secret$|(?:api|access|auth|refresh|bearer|bot)[_.-]?token$/i.test(name) || KEY_NAME.test(name)) return 'secret';
  if (/^[A-Z\d_]+_TOKEN$/.test(name)) return 'secret';
  return /(?:token|credentials?|(?:^|_)auth)$/i.test(name) || /^[A-Z\d_]+_KEY$/.test(name) ? 'vague' : null;
}

const isLocation = (value: string): boolean =>
  /^(?:\w+:\/\/|~\/|\.\.?\/|[A-Z]:\\|\/(?:[a-z.][\w.-]*|Users)(?:\/|$))/.test(value);

/** Whether a string literal under this name is a secret. */
export function isSecretLiteral(name: string, value: string): boolean {
  const kind = NAME_WORD.test(name) && kindOfName(name);
  if (!kind || isPlaceholder(value) || KEYWORD.test(value) || isLocation(value)) return false;
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');
  const namesSomething =
    letters(name).endsWith(letters(value)) || (/^[A-Z]+(?:_[A-Z]+)+$/.test(value) && NAME_WORD.test(value));
  if (namesSomething) return false;
  if (kind === 'password') return value.length >= 3 && !/^\s|\s$|^[A-Z].* [a-z]|pass.* | .*pass/.test(value);
  if (/\s/.test(value)) return false;
  return kind === 'secret'
    ? value.length >= 6
    : value.length >= 8 && (looksRandom(value) || /^[A-Za-z]{20,}$/.test(value));
}

/** Without quotes a value is usually code, so it must look like nothing else. */
function isBareSecret(name: string, kind: NameKind, value: string, separator: string, after: string): boolean {
  if (isPlaceholder(value) || KEYWORD.test(value) || isLocation(value) || /^[([]/.test(after)) return false;
  const isIdentifier = IDENTIFIER.test(value);
  const isReference =
    isIdentifier && (/[.:>]./.test(value) || NAME_WORD.test(value)) && !/\d{3}|\d[A-Za-z]+\d/.test(value);
  if (isEnvStyle(name, separator) && kind !== 'vague' && !(isReference && /[._]/.test(value))) {
    return kind === 'password' || value.length >= 6;
  }
  if (isReference || name === 'pass') return false;
  if (kind !== 'password')
    return value.length >= (kind === 'secret' ? 8 : 16) && looksRandom(value) && !/^\d+\w$/.test(value);
  if (value.length < 4) return false;
  if (looksRandom(value)) return true;
  const inSettings = separator === '=' ? !/^[,)]/.test(after) : separator === ': ' && /^(?:\r?\n|$| #)/.test(after);
  return inSettings && (!isIdentifier || /^[a-z]+$/.test(value));
}

const isEnvStyle = (name: string, separator: string): boolean => separator === '=' && /^[A-Z\d_]+$/.test(name);

export function findAssignments(text: string, found: Finding[]): void {
  eachMatch(text, NAME_END, (match) => {
    if (text.endsWith('[masked:', match.index)) return;
    const nameEnd = match.index + match[0].length;
    const before = text.slice(Math.max(0, match.index - 40), match.index).replace(/\\[nrt]|\[[\d;]*m/g, ' ');
    const name = (/\w[\w.-]*$/.exec(before)?.[0] ?? '') + match[0];
    const kind = kindOfName(name);
    const separator = kind && matchAt(text, nameEnd, SEPARATOR)?.[0];
    if (!kind || !separator) return;
    const start = nameEnd + separator.length;
    const [, quote = '', literal] = matchAt(text, start, QUOTED) ?? [];
    const value = literal ?? matchAt(text, start, isEnvStyle(name, separator) ? BARE_IN_ENV : BARE)?.[0];
    if (!value) return;
    const end = start + quote.length + value.length;
    const isSecret = literal
      ? isSecretLiteral(name, value)
      : isBareSecret(name, kind, value, separator, text.slice(end, end + 2));
    if (!isSecret) return;
    found.push(secretAt(end - value.length, value.length, kind === 'password' ? 'Password' : 'Assigned secret'));
    return end;
  });
}
