import { eachMatch, type Finding, isGibberish, secretAt } from '../finding.ts';
import type { Piece } from './patterns.ts';
import { eachMatchAt, type Rule } from './scan/cues.ts';
import { isNoSecret, isNoWord } from './values.ts';

const SESSION_NAME = /sess|sid\b|auth|token|jwt|remember|login|csrf|xsrf|secret|key|identity/i;
/** The attributes of `Set-Cookie`, and analytics. */
const PUBLIC_NAME = /^(?:expires|path|domain|max-age|samesite|_ga\w*|_gid)$/i;

const isSecretCookie = (name: string, value: string): boolean =>
  !PUBLIC_NAME.test(name) &&
  !isNoSecret(value) &&
  (SESSION_NAME.test(name)
    ? value.length >= 6 && isNoWord(value)
    : value.length >= 16 && (isGibberish(value) || /[A-Za-z]{24}/.test(value)));

/** The values that sign someone in, out of `name=value; name=value`. */
export function cookiesIn({ text, start }: Piece): Piece[] {
  return [...text.matchAll(/(?<![\w.-])([\w.-]+)=([^\s;"'`\\]+)/g)].flatMap(({ 1: name = '', 2: value = '', index }) =>
    isSecretCookie(name, value) ? [{ text: value, start: start + index + name.length + 1 }] : [],
  );
}

/** A header as a line, a field or a pair, and `document.cookie`. */
const HEADER = /cookies?\\?["']?\]?(?: ?[:=,] ?|"?,\s{0,40}"?value"?: ?)\[?\\?["'`]?([\w.-]{1,100}=[^\n"'`\\]+)/iy;
/** An object or a list of objects, up to its end. */
const COLLECTION = /cookies?["']?(?: ?[:=] ?|\()(?:\[[^\]]*|\{[^}]*)/iy;
const ENTRY =
  /(?<![\w.-])(?:name["']?: ?["'])?([\w.-]+)["']?(?:,\s{0,40}["']?value["']?)?: ?["']([^\s"']+)(?=["'](?!,\s{0,40}["']?value))/g;
/** A line of a cookie jar: domain, flag, path, flag, expiry, name, value. */
const JAR_LINE = /\t(?:TRUE|FALSE)\t\d+\t(\S+)\t(\S+)/g;

function findEntries(text: string, found: Finding[], pattern: RegExp, offset = 0): void {
  eachMatch(text, pattern, ({ 0: whole, 1: name = '', 2: value = '', index }) => {
    if (isSecretCookie(name, value))
      found.push(secretAt(offset + index + whole.length - value.length, value.length, 'Cookie'));
  });
}

function findCookies(text: string, found: Finding[], places: number[]): void {
  eachMatchAt(text, places, HEADER, ({ 0: whole, 1: list = '', index }) => {
    for (const { text: value, start } of cookiesIn({ text: list, start: index + whole.length - list.length }))
      found.push(secretAt(start, value.length, 'Cookie'));
  });
  eachMatchAt(text, places, COLLECTION, ({ 0: whole, index }) => findEntries(whole, found, ENTRY, index));
}

export const COOKIES: Rule[] = [
  { cues: ['\tTRUE\t', '\tFALSE\t'], find: (text, found) => findEntries(text, found, JAR_LINE) },
  { cues: ['cookie'], find: findCookies },
];
