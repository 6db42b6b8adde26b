import { isCommonWord } from '../common-words.ts';
import { isGibberish, isJumble, isPlaceholder, looksRandom } from '../finding.ts';
import { CREDENTIAL_WORD, kindOfName, wordsOf } from './named/secret-names.ts';

/** Keywords, types, states and verdicts. */
const KEYWORD = new RegExp(
  `^\\(?(?:${`null nil none undefined true false yes no on off str string text any unknown number int integer bool boolean bytes
  required optional await new the same empty value input set unset missing present hidden masked redacted encrypted sensitive
  enabled disabled valid invalid expired ok error pass passed fail failed skipped complete completed pending success n/a todo
  tbd include omit same-origin varchar char bytea secure securestring prompt ask stdin hashed weak strong medium configured
  correct incorrect wrong inherit read write opaque object array function never always auto rotated found provided bearer
  bcrypt scrypt argon2 argon2id pbkdf2 oauth oauth2 read-all write-all enter submit remember`
    .split(/\s+/)
    .join('|')})\\)?[.!?]?$`,
  'i',
);
/** Names of standards and products that have digits, and so would look random. */
const STANDARD =
  /(?:base|sha-?|utf-?|aes-?|[her]s|rsa-?|ed|x|u?int|float|argon|pbkdf|md|oauth|pkcs|ipv|http|uuid|ec|s|v)\d+(?:id)?(?![a-z\d])|k[38]s|i18n|e2e|2fa|^(?:1password|auth0|route53)$/gi;
/** URNs, ARNs, references into a vault, media types, versions, dates, colours and sizes. */
const PUBLIC_CONSTANT =
  /^(?:(?:urn|arn|vault|ssm|secretsmanager|env|file|ref\+\w+):\S+|projects\/\S+\/secrets\/\S+|(?:application|text)\/[\w.+-]+|[~^<>=v]*\d+\.\d+[\d.x]*(?:-[a-z\d.]+)?|\d{4}-\d\d-\d\d[\dT :.+Z-]*|#[\da-fA-F]{6}|var\(--.*|\d{1,4} ?(?:[smhdk]|ms|px|bytes))$/;
/** `required|min:8`, `^.{8,}$`, `varchar(255)`, `input[type=password]`. */
const RULE_OR_TYPE =
  /^(?:required|nullable|sometimes|string|min|max)[|,:=]|^\/?\^.*[$}+*]\/?$|^\(\?|\[a-z|^(?:n?(?:var)?char|character varying|string)\(\d*\)|^[a-z]*\[[\w-]+[*^]?=.*\]$|^[#.][a-z_-]*(?:pass|pwd)[a-z_-]*$/i;
/** `JSON.stringify(`, `getToken()`. */
const CALL = /^[A-Za-z_$]+(?:\.[A-Za-z_$]+)+\(|^[A-Za-z_$]+\(\)?$/;
const FILE_NAME = /^[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|env|p12|pfx|jks|[cm]?[jt]sx?|py|go|rb|md|html)(?::\d+)*$/;

const isLocation = (value: string): boolean =>
  /^(?:\w+:\/\/|~\/|\.\.?\/|[A-Z]:\\|\/(?:[a-z.][\w.-]*|Users|Volumes|Library|Applications)(?:\/|$))/.test(value) &&
  // Base64 can open with a slash.
  !(/^[A-Za-z\d+/]{40,}=*$/.test(value) && isGibberish(value));

/** Whatever its name, this is no secret. */
export const isNoSecret = (value: string): boolean =>
  !/[\p{L}\d]/u.test(value) ||
  isPlaceholder(value) ||
  /^(?:REPLACE|CHANGE|INSERT|TODO|PUT|ENTER)[_-][A-Z]{2}|^REDACTED|^[\d.,]+[kM]$|^\?\w+=|\byour-|^(?:GET|POST|PUT|PATCH|DELETE) \//.test(
    value,
  ) ||
  KEYWORD.test(value) ||
  CALL.test(value) ||
  isLocation(value) ||
  PUBLIC_CONSTANT.test(value) ||
  RULE_OR_TYPE.test(value) ||
  FILE_NAME.test(value);

/** A word, or words joined as an identifier, a slug or a path joins them. */
export function isWords(value: string): boolean {
  // Markdown and a sentence's punctuation are no part of a word.
  const rest = value.replace(STANDARD, '').replace(/\*\*.*|[?:][$?-]*$/, (end) => (/\d/.test(end) ? end : ''));
  if (!/^[:@$#.-]{0,2}[\p{L}_ .:/-]*$/u.test(rest) || /\p{L}{25}/u.test(wordsOf(rest))) return false;
  return (
    !isJumble(rest) &&
    !isGibberish(rest) &&
    !(rest !== value && /[a-z][A-Z]{2}|[A-Z][a-z]?[A-Z][a-z]?[A-Z][a-z]/.test(rest))
  );
}

/** Has a digit or a sign among its letters, or letters that spell nothing. */
export const isNoWord = (value: string): boolean => !isWords(value) && /\p{L}|\d{6}/u.test(value);

/** Three or more words, none of which is about software: `correct-horse-battery`. */
export const isPassphrase = (value: string): boolean =>
  /^[A-Za-z]{3,}(?:[- ][A-Za-z]{3,}){2,}$/.test(value) &&
  !CREDENTIAL_WORD.test(value) &&
  !value.split(/[- ]/).some(isCommonWord);

/** Whether a secret may be masked wherever else it stands, without harm to prose or code. */
export const mayBeSpread = (value: string): boolean =>
  value.length >= (/^\d+$/.test(value) ? 8 : 6) &&
  !/^(?:(\d)\1+|0?12345678?9?0?)$|^(.)\2{9}/.test(value) &&
  !isCommonWord(value) &&
  !isNoSecret(value) &&
  // Three words can still be the name of something.
  (!isWords(value) || (isPassphrase(value) && value.split(/[- ]/).length > 3));

export const isVariableName = (value: string): boolean =>
  /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/.test(value) && isWords(value) && CREDENTIAL_WORD.test(value);

/** `prod/db/password`, `auth.password.label`, `accessToken`: it says which secret, not what the secret is. */
const namesASecret = (value: string): boolean =>
  isWords(value) &&
  /[_./:-]|[a-z][A-Z]/.test(value) &&
  /\b(?:password|pwd|secret|token|key|cred(?:ential)?)s?\b/.test(wordsOf(value)) &&
  !/^(?:my|super|very|top|change|a |some|this|not )|super|change/.test(wordsOf(value));

const LABEL_NAME = /^(?:confirm|new|old|current|forgot|reset|change|enter|invalid|wrong|repeat|weak|missing|err)/i;
/** A sentence, or the word for a password in some language. */
const LABEL =
  /^\s|\s$|^\p{Lu}.* \p{Ll}|[Pp]ass.* | .*[Pp]ass|^(?:Passw|Kennw|Contrase|Wachtw|Senha|Hasło|Парол|Lösen|Salas|Şifre|Parol|Heslo|Jelsz|Adgang)[\p{L} :]*$|^[^\0-\x7f]+$|\b(?:must|is|the|not|too|least|of|to|your|be|or|and)\b.* | (?:required|short|characters)\b/u;

/** Whether a value that is plainly data, such as a string literal or a table's cell, is a secret under this name. */
export function isSecretLiteral(name: string, value: string): boolean {
  const kind = kindOfName(name);
  if (!kind || isNoSecret(value) || isVariableName(value)) return false;
  if (kind === 'pin') return /^\d{3,8}$/.test(value);
  if (kind === 'phrase') return /^[a-z]+(?: [a-z]+){11,}$/.test(value);
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, '');
  if (letters(name).endsWith(letters(value)) || namesASecret(value)) return false;
  // A constant that spells its own name: `RESET_PASSWORD = 'auth/RESET_PASSWORD'`.
  if (/^[A-Z]+_[A-Z_]+$/.test(name) && value.endsWith(name)) return false;
  if (kind === 'password')
    return value.length >= 3 && !LABEL.test(value) && !(LABEL_NAME.test(name) && /^[A-Z]\D*$| /.test(value));
  if (/\s/.test(value))
    return kind === 'secret' && /secret$/i.test(name) && /^[a-z]+(?: [a-z]+)+$/.test(value) && !LABEL.test(value);
  // A field that is called just `secret` often holds the name of one.
  if (/^secret$/i.test(name) && isWords(value) && /[/_-]/.test(value)) return isPassphrase(value);
  // `secretKey: "password"` picks an entry of a Kubernetes Secret.
  if (/key$/i.test(name) && /^(?:password|username)$/.test(value)) return false;
  if (kind === 'secret') return value.length >= (isWords(value) ? 8 : 6);
  if (/s$/.test(name) && !/(?:pass|creds|credentials)$/i.test(name) && value.length < 16) return false;
  if (/.pass$/i.test(name) && /^[a-z]+[_-]/.test(value) && !isGibberish(value)) return false;
  if (/(?:pass|pw)$/i.test(name))
    return (
      (value.length >= 6 && isNoWord(value) && /\D\D\D/.test(value) && !/pass|^\d/i.test(value)) ||
      (isGibberish(value) && value.length >= 8)
    );
  if (/^[A-Za-z]{20,}$/.test(value) && !/[a-z]{3}[A-Z][a-z]{3}/.test(value)) return true;
  const isSlug = /^[a-z]+\d?(?:[_:./-](?:[a-z]+\d?|v?\d{1,4}))+$/i.test(value) && !isGibberish(value);
  return value.length >= 8 && looksRandom(value) && !isWords(value) && !isSlug;
}
