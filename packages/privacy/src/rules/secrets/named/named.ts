import { type Finding, matchAt, secretAt } from '../../finding.ts';
import { eachMatchAt, type Rule } from '../scan/cues.ts';
import { assigned, block, enclosed, type Form, inCode, inList, type Name, nearby } from './assignments.ts';
import { inFields, typedIn } from './fields.ts';
import { announced, stated } from './prose.ts';
import { FOREIGN_PASSWORD, kindOfName } from './secret-names.ts';
import { inColumn, inRow, inserted } from './tables.ts';

/** Every telling name holds one of these, or has a word that ends in one of the next. */
const PARTS = `${FOREIGN_PASSWORD}|pass|secret|token|key|credential|creds|mnemonic|phrase|pwd`;
const ENDINGS = 'pw|pin|pat|psk|pepper|auth|salt|cvv|cvc|otp';
const TELLING = new RegExp(String.raw`${PARTS}|(?:${ENDINGS})\b`, 'iy');
const REST_OF_NAME = /(?:\w|-(?=\w)){0,40}/y;
const NAME_CHARACTER = /[\w.-]/;
const UNBROKEN = /[^\s"'`,;&<>()\\]*/y;
const LONGEST_READ_AGAIN = 1000;
const MOST_NAMES_IN_A_WORD = 50;
const LONGEST_START = 60;
/** The first word of a name of two: `API key`, `client secret`. */
const FIRST_WORD =
  /\b(?:api|access|secret|private|client|license|master|encryption|signing|auth|refresh|bot|seed|recovery|unseal|root|next|page|public) $/i;

/** The first form that fits is taken. */
const FORMS: [rule: string | null, read: Form][] = [
  [null, enclosed],
  [null, block],
  [null, assigned],
  [null, inCode],
  ['Command-line secret', inList],
  ['Secret in a field', inFields],
  ['Typed into a field', typedIn],
  ['Secret in a table', inRow],
  ['Secret in a table', inColumn],
  ['Secret in SQL', inserted],
  ['Secret in prose', stated],
  ['Secret in prose', announced],
  [null, nearby],
];

function nameAround(text: string, index: number, end: number): Name | undefined {
  let start = index;
  while (index - start < LONGEST_START && NAME_CHARACTER.test(text[start - 1] ?? '')) start--;
  // The letter of an escape such as `\n`, or a diff's sign.
  if (text[start - 1] === '\\' || (text[start] === '-' && text[start + 1] !== '-')) start = Math.min(start + 1, index);
  if (start === index && text[start - 1] === ' ')
    start -= FIRST_WORD.exec(text.slice(Math.max(0, start - 12), start))?.[0].length ?? 0;
  const name = text.slice(start, end);
  const kind = kindOfName(name);
  return kind && !text.endsWith('[masked:', start) ? { text: name, start, end, kind } : undefined;
}

/** Secrets that are known by their name, in whichever way the two are put together. */
function findNamed(text: string, found: Finding[], places: number[]): void {
  let wordEnd = 0;
  let namesInWord = 0;
  eachMatchAt(text, places, TELLING, ({ 0: word, index }) => {
    const end = index + word.length + (matchAt(text, index + word.length, REST_OF_NAME)?.[0].length ?? 0);
    const name = nameAround(text, index, end);
    if (!name) return end;
    for (const [rule, read] of FORMS) {
      const pieces = read(text, name);
      if (!pieces) continue;
      for (const { start, text: value } of pieces)
        found.push(secretAt(start, value.length, rule ?? (name.kind === 'password' ? 'Password' : 'Assigned secret')));
      // The rest of a table's header can hold more names.
      const [first] = pieces;
      return first && read !== inColumn && read !== inserted ? Math.max(end, first.start + first.text.length) : end;
    }
    // Each name inside one endless word would read all of it again, so only its first and last names are tried.
    if (end > wordEnd) [wordEnd, namesInWord] = [end + (matchAt(text, end, UNBROKEN)?.[0].length ?? 0), 0];
    return ++namesInWord > MOST_NAMES_IN_A_WORD ? Math.max(end, wordEnd - LONGEST_READ_AGAIN) : end;
  });
}

const FOREIGN_CAPITALS = FOREIGN_PASSWORD.toUpperCase();

export const NAMED: Rule = { cues: `${PARTS}|${ENDINGS}|${FOREIGN_CAPITALS}`.split('|'), find: findNamed };
