import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fields, UserError } from '@vibe-replay/model';
import { causeOf } from '@vibe-replay/platform';

export const LOOPBACK = '127.0.0.1';
const DEFAULT_PORT = 7345;
/** Nearby ports come before a random one, since the browser keeps the theme and draft comments by port. */
const USUAL_PORTS = [...Array.from({ length: 10 }, (_, index) => DEFAULT_PORT + index), 0];

export async function listen(server: Server, wanted?: number): Promise<{ port: number; movedFrom?: number }> {
  let failure: unknown;
  for (const port of wanted === undefined ? USUAL_PORTS : [wanted]) {
    try {
      await once(server.listen(port, LOOPBACK), 'listening');
      return { port: (server.address() as AddressInfo).port, movedFrom: failure ? DEFAULT_PORT : undefined };
    } catch (error) {
      failure = error;
    }
  }
  const cause = fields(failure).code === 'EADDRINUSE' ? 'another program is using it' : causeOf(failure);
  throw new UserError(`Cannot listen on port ${wanted ?? DEFAULT_PORT}: ${cause}. Choose another with --port.`);
}
