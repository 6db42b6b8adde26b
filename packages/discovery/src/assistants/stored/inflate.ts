import { createGunzip, gunzipSync } from 'node:zlib';
import { formatBytes, UserError } from '@vibe-replay/model';
import { decode, MAX_TEXT_BYTES } from '@vibe-replay/platform';
import { hasRepeats, type Inflate, partsIn, withRepeats } from '@vibe-replay/replay-file/read';

const MAX_INFLATED_BYTES = 1_000_000_000;
/** A part that states more than this is measured before any of it is kept. */
const TRUSTED_BYTES = 20_000_000;
/** A tiny value costs tens of times its text in memory, so bytes alone do not bound a parse. */
const MAX_VALUES = 25_000_000;
const GZIP_OPENING = 'H4sI';
const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET] = Buffer.from('"\\,{[');
const ADVICE = 'Ask for a shorter or new copy.';

/** The last four bytes of a gzip, which may lie. */
function statedSize(base64: string): number {
  const tail = Buffer.from(base64.slice(-8), 'base64');
  return tail.length < 4 ? 0 : tail.readUInt32LE(tail.length - 4);
}

/** Counts roughly the values of a JSON text that comes in pieces. */
function valueCounter(): (piece: Buffer) => number {
  let [inString, isEscaped] = [false, false];
  return (piece) => {
    let count = 0;
    for (let index = 0; index < piece.length; index++) {
      const byte = piece[index];
      if (isEscaped) isEscaped = false;
      else if (byte === QUOTE) inString = !inString;
      else if (inString) isEscaped = byte === BACKSLASH;
      else if (byte === COMMA || byte === BRACE || byte === BRACKET) count++;
    }
    return count;
  };
}

/** Refuses a replay whose parts state too much, and then holds each part to what it states. */
export function inflaterFor(path: string, html: string): Inflate {
  const allowance = (): ((size: number, partSize?: number) => void) => {
    let left = MAX_INFLATED_BYTES;
    return (size, partSize = size) => {
      left -= size;
      if (partSize <= MAX_TEXT_BYTES && left >= 0) return;
      const limits = `${formatBytes(MAX_TEXT_BYTES)} a part and ${formatBytes(MAX_INFLATED_BYTES)} in all`;
      throw new UserError(`${path} inflates past the limit of ${limits}, or is damaged.\n${ADVICE}`);
    };
  };
  // Encrypted parts show their size only as each is opened.
  const [spendAhead, spend] = [allowance(), allowance()];
  for (const part of partsIn(html).values()) if (part.startsWith(GZIP_OPENING)) spendAhead(statedSize(part));
  let values = 0;
  const countValues = (count: number): void => {
    values += count;
    if (values > MAX_VALUES)
      throw new UserError(`${path} holds more than the limit of ${MAX_VALUES / 1e6} million values.\n${ADVICE}`);
  };
  const gunzipped: Inflate = async (base64) => {
    const [size, gzip] = [statedSize(base64), Buffer.from(base64, 'base64')];
    spend(size);
    const understated = (): Error => new Error('a part inflates past the size that it states');
    const valuesIn = valueCounter();
    let inflated = 0;
    const measure = (piece: Buffer): void => {
      inflated += piece.length;
      if (inflated > size) throw understated();
      countValues(valuesIn(piece));
    };
    if (size > TRUSTED_BYTES) for await (const piece of createGunzip({ chunkSize: 1 << 20 }).end(gzip)) measure(piece);
    try {
      const json = gunzipSync(gzip, { maxOutputLength: size || 1 });
      if (size <= TRUSTED_BYTES) measure(json);
      return decode(json);
    } catch (error) {
      throw error instanceof RangeError ? understated() : error;
    }
  };
  return async (base64) => {
    const stored = await gunzipped(base64);
    if (!hasRepeats(stored)) return stored;
    let length = stored.length;
    const json = withRepeats(stored, (repeated) => {
      length += repeated;
      spend(repeated, length);
    });
    countValues(valueCounter()(Buffer.from(json)));
    return json;
  };
}
