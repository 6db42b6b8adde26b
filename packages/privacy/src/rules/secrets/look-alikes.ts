import { eachMatch, type Finding, isGibberish, secretAt } from '../finding.ts';

/** A whole run of the characters that keys are made of. */
const RUN = /(?<![\w+/-])[\w+/-]{20,}={0,2}/g;
/** Anything longer is data. */
const LONGEST = 200;
/** Checksums, public keys, and the ids that model providers give to messages and calls. */
const PUBLIC = /^[+-]?(?:sha\d+-|AAAA[BCE]|pk_|(?:srvtoolu|toolu|msg|req|call|chatcmpl|resp|fc|rs)[_-])/;
const PUBLIC_BEFORE = /(?:base64,|h1:|sha\d+[:=]|SHA256:)$/;
const IMAGE = /^(?:iVBOR|\/9j\/|R0lGOD|UklGR)/;

/** A path or a slug has words between its separators, and hashes and UUIDs have one case. */
function isRandom(value: string): boolean {
  if (!isGibberish(value) || !/\d/.test(value) || /(?:^|\/)[a-z]{3,}\/|\/[a-z]{4,}$/.test(value)) return false;
  return value.split(/[_/+-]/).some((part) => {
    const changes = part.match(/[a-z][A-Z\d]|[A-Z]\d|\d[A-Za-z]/g)?.length ?? 0;
    return part.length >= 16 && changes >= part.length / 6 && !/^(?:0x)?[\da-f]+=*$/i.test(part);
  });
}

/** A line of a certificate or of wrapped base64, with another like it above or below. */
const isWrapped = (text: string, start: number, end: number): boolean =>
  (end - start >= 60 && /^\r?\n[ +-]?[\w+/]{60}/.test(text.slice(end, end + 64))) ||
  /[A-Za-z\d+/]{60}\r?\n ?$/.test(text.slice(Math.max(0, start - 64), start));

/** Random-looking values with nothing to say that they are secrets. They are reported, not masked. */
export function findLookAlikes(text: string, found: Finding[]): void {
  eachMatch(text, RUN, ({ 0: value, index }) => {
    if (value.length > LONGEST || PUBLIC.test(value) || IMAGE.test(value) || !isRandom(value)) return;
    if (PUBLIC_BEFORE.test(text.slice(Math.max(0, index - 8), index))) return;
    if (isWrapped(text, index, index + value.length)) return;
    // A diff's sign is no part of the value.
    const sign = /^[+-]/.test(value) ? 1 : 0;
    found.push(secretAt(index + sign, value.length - sign, 'Random-looking'));
  });
}
