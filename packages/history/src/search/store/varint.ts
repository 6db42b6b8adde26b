// A number is written seven bits a byte, lowest first. The top bit says that another byte follows.

export const sizeOfNumber = (value: number): number => (value < 128 ? 1 : 1 + sizeOfNumber(value >>> 7));

/** Returns the offset after it. */
export function writeNumber(bytes: Uint8Array, offset: number, value: number): number {
  let at = offset;
  let rest = value;
  for (; rest >= 128; rest >>>= 7) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

export class NumberReader {
  at = 0;

  constructor(protected readonly bytes: Uint8Array) {}

  number(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++] ?? 0;
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  /** Passes over a length and that many bytes. Returns the offset after them. */
  skip(): number {
    const length = this.number();
    this.at += length;
    return this.at;
  }
}
