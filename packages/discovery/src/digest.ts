import type { BinaryToTextEncoding } from 'node:crypto';

/** Node's crypto module takes milliseconds to load, and most commands never need it. */
export const digest = (algorithm: string, data: string | Uint8Array, encoding: BinaryToTextEncoding = 'hex'): string =>
  process.getBuiltinModule('node:crypto').createHash(algorithm).update(data).digest(encoding);
