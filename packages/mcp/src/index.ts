import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { History, type ServerOptions } from './history.ts';
import { createServer } from './server.ts';
import { pruneTranscripts } from './transcript-file.ts';

/** Serves until standard input closes. Nothing is read before the first tool call. */
export async function serve(options: ServerOptions): Promise<void> {
  const history = new History(options);
  serveStdio(() => createServer(history), { onerror: ({ message }) => history.notify(message) });
  pruneTranscripts(options.host);
  await Promise.race([once(process.stdin, 'end'), once(process.stdin, 'close')]);
}
