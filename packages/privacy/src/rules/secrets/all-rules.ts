import type { Find, Finding } from '../finding.ts';
import { IN_COMMANDS } from './commands.ts';
import { COOKIES } from './cookies.ts';
import { CREDENTIALS } from './credentials.ts';
import { BASE64_SHAPE, ESCAPE_CUES, findInBase64, findInEscapes } from './encoded.ts';
import { SECRET_DATA } from './named/fields.ts';
import { HEX_KEYS } from './named/hex-keys.ts';
import { NAMED } from './named/named.ts';
import { PRIVATE_KEYS } from './private-keys.ts';
import { CueFinder, type Rule } from './scan/cues.ts';
import { TOKENS } from './tokens.ts';

/** Where two findings coincide, the first one's rule is reported. */
const IN_PLAIN_TEXT: Rule[] = [
  TOKENS,
  PRIVATE_KEYS,
  NAMED,
  ...CREDENTIALS,
  ...COOKIES,
  IN_COMMANDS,
  SECRET_DATA,
  HEX_KEYS,
];
/** JSON in JSON in a URL is three deep. */
const MOST_ENCODINGS = 3;

let cueFinder: CueFinder | undefined;

/** Every secret that a text shows by itself. */
export function findSecrets(text: string, found: Finding[], encodings = 0): void {
  cueFinder ??= new CueFinder([...IN_PLAIN_TEXT.map(({ cues }) => cues), ESCAPE_CUES], BASE64_SHAPE);
  const { ofRule, ofShape } = cueFinder.placesIn(text);
  ofRule.forEach((places, number) => {
    IN_PLAIN_TEXT[number]?.find(text, found, places);
  });
  if (encodings === MOST_ENCODINGS) return;
  const findInside: Find = (decoded, inner) => findSecrets(decoded, inner, encodings + 1);
  findInBase64(text, found, ofShape, findInside);
  findInEscapes(text, found, ofRule[IN_PLAIN_TEXT.length] ?? [], findInside);
}
