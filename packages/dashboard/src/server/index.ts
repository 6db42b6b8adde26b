import { randomBytes } from 'node:crypto';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { createApp } from './app.ts';
import { History } from './history.ts';
import { LOOPBACK, listen } from './listen.ts';
import type { DashboardOptions } from './options.ts';

export interface Dashboard {
  /** With the token. */
  address: string;
  /** The default port, if it was taken. */
  movedFrom?: number;
  /** Builds the first index. Until it is done, only what needs no index is answered. */
  indexAll(): Promise<void>;
}

export async function startDashboard(options: DashboardOptions): Promise<Dashboard> {
  const token = randomBytes(24).toString('hex');
  const history = new History(options.host, options.library);
  const app = createApp(token, history, options);
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const { port, movedFrom } = await listen(server, options.port);
  return { address: `http://${LOOPBACK}:${port}/?token=${token}`, movedFrom, indexAll: () => history.indexAll() };
}
