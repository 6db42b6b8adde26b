import { bytesOf, withRepeats } from '@vibe-replay/replay-file';

export const gunzip = (base64: string): Response =>
  new Response(new Response(bytesOf(base64)).body?.pipeThrough(new DecompressionStream('gzip')));

/** The value in a gzipped part. The page's own writer made it, so its shape is not checked again. */
export const inflate = async <Value>(base64: string): Promise<Value> =>
  JSON.parse(withRepeats(await gunzip(base64).text()));
