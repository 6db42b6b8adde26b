import { type Find, type Finding, secretAt } from '../finding.ts';
import { eachMatchAt } from './scan/cues.ts';

/** Three ASCII characters in base64. Few words or hashes fit four of these in a row. */
const ASCII_GROUP = [/[CDI-Za-f]/, /[A-HQ-Xg-nw-z0-3]/, /[AEIMQUYcgkosw048BFJNRVZdhlptx159]/, /[\w+/-]/];
export const BASE64_SHAPE = [...ASCII_GROUP, ...ASCII_GROUP, ...ASCII_GROUP, ...ASCII_GROUP];
/** A value that opens in that shape, with its further lines if it is wrapped at 64 or 76 columns. */
const BASE64 = /\b[\w+/-]+(?:(?<=[\w+/]{64})\r?\n[\w+/]+(?![^\s="']))*={0,2}/y;

export function fromBase64(value: string): string {
  const digits = value.replace(/[\s=]/g, '').replace(/-/g, '+').replace(/_/g, '/');
  return atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
}

/** Masks a base64 value whole if what it decodes to holds a secret. */
export function findInBase64(text: string, found: Finding[], places: number[], find: Find): void {
  eachMatchAt(text, places, BASE64, ({ 0: value, index }) => {
    const inner: Finding[] = [];
    find(fromBase64(value), inner);
    if (!inner.length) return;
    for (const line of value.matchAll(/\S+/g))
      found.push(secretAt(index + line.index, line[0].length, 'Encoded secret'));
  });
}

const ESCAPE = /%([2-7][\dA-Fa-f])|\\(?:u00|x)([2-7][\dA-Fa-f])|\\(["\\/nt])|&(quot|amp|#34);/g;
const ANY_ESCAPE = /%[2-7][\dA-Fa-f]|\\(?:u00|x[2-7]|["/n])|&quot;/y;
export const ESCAPE_CUES = String.raw`%2 %3 %4 %5 %6 %7 \u00 \x \" \/ \n &quot;`.split(' ');
const CHARACTERS: Record<string, string> = { n: '\n', t: '\t', quot: '"', '#34': '"', amp: '&' };
/** A line is decoded only if it has a sign of a secret, or escapes that could hide any. */
const WORTH_DECODING = /pass|pwd|secret|token|key|auth|cookie|%(?:40|5F|2D|[67])|\\u00|\\x|\\\/| -[apuP]/i;

const characterOf = (_: string, percent?: string, code?: string, letter?: string, entity?: string): string => {
  const hex = percent ?? code;
  return hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (CHARACTERS[letter ?? entity ?? ''] ?? letter ?? '');
};

export const unescaped = (text: string): string => text.replace(ESCAPE, characterOf);

/** Searches lines that have percent codes, JSON escapes or entities as they read once decoded. */
export function findInEscapes(text: string, found: Finding[], places: number[], find: Find): void {
  eachMatchAt(text, places, ANY_ESCAPE, ({ index }) => {
    const start = text.lastIndexOf('\n', index) + 1;
    const end = text.indexOf('\n', index) + 1 || text.length;
    const line = text.slice(start, end);
    const inner: Finding[] = [];
    if (WORTH_DECODING.test(line)) find(unescaped(line), inner);
    if (!inner.length) return end;
    const origins = [...line.matchAll(new RegExp(`${ESCAPE.source}|[^]`, 'g'))].map((match) => start + match.index);
    for (const finding of inner)
      found.push({ ...finding, start: origins[finding.start] ?? end, end: origins[finding.end] ?? end });
    return end;
  });
}
