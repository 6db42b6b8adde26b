import { Readable } from 'node:stream';
import type { Context } from 'hono';

/** Answers with a file to save, which is sent as it is written. */
export function download(c: Context, name: string, pieces: Iterable<string> | AsyncIterable<string>): Response {
  c.header('Content-Type', 'application/octet-stream');
  c.header('Content-Disposition', `attachment; filename="${name}"`);
  return c.body(Readable.toWeb(Readable.from(pieces, { objectMode: false })) as ReadableStream);
}
