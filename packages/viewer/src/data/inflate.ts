export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** The value in a gzipped part. The page's own writer made it, so its shape is not checked again. */
export function inflate<Value>(base64: string): Promise<Value> {
  const stream = new Response(bytesOf(base64)).body?.pipeThrough(new DecompressionStream('gzip'));
  return new Response(stream).json();
}
