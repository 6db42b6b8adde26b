import { type Finding, isPlaceholder, secretAt } from '../../finding.ts';
import { eachMatchAt, type Rule } from '../scan/cues.ts';
import { isHarmlessName, wordsOf } from './secret-names.ts';

/** `key: "…"`, `KEY=…`, `--key …`, with the name and the value as its groups. */
const HEX_KEY =
  /key(?<=([\w.-]{3,60}))(?:\\?["']?\]? {0,8}(?::=|=>|[:=]) {0,8}|(?<=-key) )\\?["'`]?((?:0x)?[\da-f]{32,})(?![\w/-]|\.\w)/iy;
/** Words that make it a digest, an address or a public key. */
const OF_A_DIGEST =
  /\b(?:cache[ds]?|hash\w*|sha\d*|md5|digest|checksum|etag|commit|rev|revision|fingerprint|gpg|pgp|public|pub|bucket|blob|redis|lock)\b/;
const OF_A_SERVICE = /\b(?:api|auth|login|client|secret|token|credentials?|licen[sc]e)\b/;
/** The key of a map's entry, or of an element in a list. */
const THEN_A_VALUE = /^\\?["']?,?\s{0,40}\\?["']?value\b/i;
const IN_A_TAG = /<\w[^<>]*$/;
const COMMIT_LENGTH = 40;
const NEAR = 120;

function findHexKeys(text: string, found: Finding[], places: number[]): void {
  eachMatchAt(text, places, HEX_KEY, ({ 0: whole, 1: name = '', 2: value = '', index }) => {
    if (!/\bkey$/.test(wordsOf(name)) || isHarmlessName(name)) return;
    if (isPlaceholder(value) || new Set(value).size < 8) return;
    const end = index + whole.length;
    const before = text
      .slice(Math.max(0, index - NEAR), index)
      .split('\n')
      .slice(-3)
      .join('\n');
    const after = text.slice(end, end + NEAR);
    if (IN_A_TAG.test(before) || THEN_A_VALUE.test(after)) return;
    const near = wordsOf(`${before} ${after.split('\n')[0]}`);
    if (OF_A_DIGEST.test(near) || (value.length === COMMIT_LENGTH && !OF_A_SERVICE.test(near))) return;
    found.push(secretAt(end - value.length, value.length, 'Hexadecimal key'));
  });
}

/** A name as vague as `key` tells nothing alone. With a long hexadecimal value it is a credential, or else a digest. */
export const HEX_KEYS: Rule = { cues: ['key'], find: findHexKeys };
