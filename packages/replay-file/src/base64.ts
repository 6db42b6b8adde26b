/** Few enough to be passed as arguments. */
const BLOCK_BYTES = 8192;

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

export function base64Of(bytes: Uint8Array): string {
  let binary = '';
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES)
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + BLOCK_BYTES));
  return btoa(binary);
}
