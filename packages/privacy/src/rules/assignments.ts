import {
  eachMatch,
  type Finding,
  isGibberish,
  isJumble,
  isPlaceholder,
  looksRandom,
  matchAt,
  secretAt,
} from './finding.ts';

/** The end of a telling name. The vaguer ones count only right before a separator. */
const NAME_END =
  /pass(?:word|wd|phrase)|secret|token|api[ _-]?key|key-data|(?:pass|pwd|key(?:_base)?|credentials?|auth)(?=\\?["']?\]?[ \t]{0,40}[:=])/gi;
const SEPARATOR = /\\?["']?\]?(?:: ?[\w&]{1,12} = |[ \t]*(?::=|=>|=(?![=~])|:(?!:))[ \t]*)/y;
const QUOTED = /(\\?["'`])((?:(?!\1)[^\n]){1,4000})\1/y;
/** Runs on over `&` and `;`, unless another parameter follows. */
const BARE = /(?:[^\s"'`,;&<>(){}[\]\\]|[&;](?=\w)(?![\w ]{1,30}=)){1,4000}/y;
/** A value in an environment file can hold any punctuation. */
const BARE_IN_ENV = /[^\s"'`\\]{0,4000}[^\s"'`\\,;)]/y;
/** The rest of a name, then whatever a language or Markdown may put before the value: a type, a default, a line break. */
const LOOSELY_JOINED =
  /([\w-]{0,24})((?:[ \t"'`*:=,|?&>[\]\\]|(?<=[=:] ?)\r?\n|\s{0,20}value|default|str(?:ing)?|b(?=["'])|(?:process\.)?env\.\w{1,40}){1,60})([^\s"'`,;<>()\\*]{8,4000})(?![^\s"'`,;<>)\\*])/y;
const NOT_ABOUT_VALUE = /^[a-z]|(?:id|url|uri|hash|sha\d*|name|path|file|type|count|at|arn|ref|version|address)$/i;

const KEY_NAME =
  /(?:api|access|secret|private|auth|signing|encryption|licen[sc]e|master|account|client|app|service|role|subscription|shared)[_.-]?key(?:_base)?$/i;
const NAME_WORD = /pass|pwd|secret|token|key|credential|auth|hash/i;
const KEYWORD =
  /^(?:null|nil|none|undefined|true|false|yes|no|on|off|str(?:ing)?|text|any|unknown|number|int|bool(?:ean)?|bytes|required|optional|await|new|the|same|empty|value|input)[.!?]?$/i;
const IDENTIFIER = /^[:@$!*&]?[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$][\w$]*)*[!?.:]?$/;
const LABEL_NAME = /^(?:confirm|new|old|current|show|hide|forgot|reset|change|enter|invalid|wrong|repeat)/i;
const LABEL =
  /^\s|\s$|^[A-Z].* [a-z]|pass.* | .*pass|^(?:Passw|Kennw|Contrase|Wachtw|Senha|Hasło|Парол)\D*$|^[^\0-\x7f]+$/;

/** `vague` names are as often a lexer's token, a map's key or a test's verdict as a credential. */
type NameKind = 'password' | 'secret' | 'vague';

function kindOfName(name: string): NameKind | null {
  if (/(?:password|passwd|passphrase|pwd|[_.-]pass|dbpass)$/i.test(name)) return 'password';
  if (/secret$|(?:api|access|auth|refresh|bearer|bot)[_.-]?token$/i.test(name) || KEY_NAME.test(name)) return 'secret';
  if (/^[A-Z\d_]+_TOKEN$/.test(name)) return 'secret';
  return /(?:token|credentials?|(?:^|_)auth)$/i.test(name) || /^[A-Z\d_]+_KEY$|^pass$|[a-z]Pass$/.test(name)
    ? 'vague'
    : null;
}

const isLocation = (value: string): boolean =>
  /^(?:\w+:\/\/|~\/|\.\.?\/|[A-Z]:\\|\/(?:[a-z.][\w.-]*|Users|Volumes|Library|Applications)(?:\/|$))/.test(value) &&
  // Base64 can open with a slash.
  !(/^[A-Za-z\d+/]{40,}=*$/.test(value) && isGibberish(value));

const isNoSecret = (value: string): boolean => isPlaceholder(value) || KEYWORD.test(value) || isLocation(value);

const isVariableName = (value: string): boolean => /^[A-Z]+(?:_[A-Z]+)+$/.test(value) && NAME_WORD.test(value);

/** Whether a string literal under this name is a secret. */
export function isSecretLiteral(name: string, value: string): boolean {
  const kind = NAME_WORD.test(name) && kindOfName(name);
  if (!kind || isNoSecret(value) || isVariableName(value)) return false;
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');
  if (letters(name).endsWith(letters(value))) return false;
  if (kind === 'password')
    return value.length >= 3 && !LABEL.test(value) && !(LABEL_NAME.test(name) && /^[A-Z]\D*$| /.test(value));
  if (/\s/.test(value)) return false;
  if (kind === 'secret') return value.length >= 6;
  return value.length >= (/pass$/i.test(name) ? 6 : 8) && (looksRandom(value) || /^[A-Za-z]{20,}$/.test(value));
}

const endsLine = (after: string): boolean => /^(?:\r?\n|$| #)/.test(after);

const isEnvStyle = (name: string, separator: string): boolean => separator === '=' && /^[A-Z\d_]+$/.test(name);

/** Without quotes a value is usually code, so it must look like nothing else. */
function isBareSecret(name: string, kind: NameKind, value: string, separator: string, after: string): boolean {
  if (isNoSecret(value) || /^[([]/.test(after)) return false;
  const isIdentifier = IDENTIFIER.test(value) && !isGibberish(value.replace(/^[a-z]+\d*\./, ''));
  if (isIdentifier && (/[.:>]./.test(value) || isVariableName(value)) && !/\d{3}$/.test(value)) return false;
  const inEnvironment =
    isEnvStyle(name, separator) || (separator === ': ' && /^[A-Z\d_]+$/.test(name) && endsLine(after));
  if (inEnvironment && kind !== 'vague') return kind === 'password' || value.length >= 6;
  if (isIdentifier && NAME_WORD.test(value) && !/\d{3}$/.test(value)) return false;
  if (kind !== 'password') {
    const isType = isIdentifier && /^[A-Z]/.test(value) && !/^(?:\D+\d+){3}/.test(value);
    return value.length >= (kind === 'secret' ? 8 : 16) && looksRandom(value) && !isType && !/^\d+\w$/.test(value);
  }
  if (value.length < 4) return false;
  const inConnectionString = separator === '=' && value.length >= 10 && /^[;&]\w/.test(after);
  if (inConnectionString) return true;
  const inSettings = separator === '=' ? !/^[,)]/.test(after) : separator === ': ' && endsLine(after);
  return looksRandom(value) || (inSettings && (!isIdentifier || /^[a-z]+$/.test(value) || isJumble(value)));
}

function assigned(text: string, name: string, nameEnd: number): Finding | undefined {
  const kind = kindOfName(name);
  const separator = kind && matchAt(text, nameEnd, SEPARATOR)?.[0];
  if (!kind || !separator) return;
  const start = nameEnd + separator.length;
  const [, quote = '', literal] = matchAt(text, start, QUOTED) ?? [];
  const value = literal ?? matchAt(text, start, isEnvStyle(name, separator) ? BARE_IN_ENV : BARE)?.[0];
  if (!value || (/^(?:OLD)?PWD$/.test(name) && value.startsWith('/'))) return;
  const end = start + quote.length + value.length;
  const isSecret = literal
    ? isSecretLiteral(name, value)
    : isBareSecret(name, kind, value, separator, text.slice(end, end + 2));
  return isSecret
    ? secretAt(end - value.length, value.length, kind === 'password' ? 'Password' : 'Assigned secret')
    : undefined;
}

/** A value that is plainly no word or name needs only to stand close behind a telling name. */
function nearby(text: string, name: string, nameEnd: number): Finding | undefined {
  const [whole = '', rest = '', joint = '', value = ''] = matchAt(text, nameEnd, LOOSELY_JOINED) ?? [];
  const isVariable = /_|^[A-Z]+$/.test(name + rest);
  if (!value || (rest && NOT_ABOUT_VALUE.test(rest.replace(/^[A-Z]/, '_$&'))) || !(isVariable || /[:="'`]/.test(joint)))
    return;
  if (!/\d/.test(value) || !isGibberish(value) || isNoSecret(value) || /[.[]/.test(value.slice(0, 12))) return;
  return secretAt(nameEnd + whole.length - value.length, value.length, 'Assigned secret');
}

export function findAssignments(text: string, found: Finding[]): void {
  eachMatch(text, NAME_END, ({ 0: word, index }) => {
    const nameEnd = index + word.length;
    if (text.endsWith('[masked:', index) || /[a-z.(]/.test(text[nameEnd] ?? '')) return;
    const before = text.slice(Math.max(0, index - 40), index).replace(/\\[nrt]/g, ' ');
    const name = (/\w[\w.-]*$/.exec(before)?.[0] ?? '') + word;
    const isTelling = word.length > 4 || kindOfName(name) === 'secret';
    const finding = assigned(text, name, nameEnd) ?? (isTelling ? nearby(text, name, nameEnd) : undefined);
    if (finding) found.push(finding);
    return finding?.end;
  });
}
