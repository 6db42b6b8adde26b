const encoder = new TextEncoder();
const scratch = new Uint8Array(1 << 22);

/**
 * A text in UTF-8, with a zero after it. Bytes are several times quicker to walk than a string's characters.
 * The next call overwrites them.
 */
export function bytesOf(text: string): Uint8Array {
  const { read, written } = encoder.encodeInto(text, scratch);
  if (read < text.length || written === scratch.length) return encoder.encode(`${text}\0`);
  scratch[written] = 0;
  return scratch.subarray(0, written + 1);
}

/** What a byte adds to the length of a string. */
export const UNITS = new Uint8Array(256).fill(1).fill(0, 0x80, 0xc0).fill(2, 0xf0);
