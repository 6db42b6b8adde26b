export type Pieces = Iterable<string | Uint8Array>;

export function sha256(content: string | Uint8Array | Pieces): string {
  // Loaded only now, since a search of a fresh index never needs it.
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  for (const piece of typeof content === 'string' || content instanceof Uint8Array ? [content] : content)
    hash.update(piece);
  return hash.digest('hex');
}
