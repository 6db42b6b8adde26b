import { type BinaryToTextEncoding, createHash } from 'node:crypto';

export type Piece = string | Uint8Array;
export type Pieces = Iterable<Piece>;

export function digest(algorithm: string, content: Piece | Pieces, encoding: BinaryToTextEncoding = 'hex'): string {
  const hash = createHash(algorithm);
  const pieces = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
  for (const piece of pieces) hash.update(piece);
  return hash.digest(encoding);
}

export const sha256 = (content: Piece | Pieces): string => digest('sha256', content);
