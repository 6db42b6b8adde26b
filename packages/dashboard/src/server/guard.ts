import { timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import { sha256 } from '@vibe-replay/platform';
import type { MiddlewareHandler } from 'hono';
import { Refusal } from './errors.ts';
import { LOOPBACK } from './listen.ts';

const digestOf = (text: string): Buffer => Buffer.from(sha256(text));

/**
 * Lets in only the dashboard's own page. The Host check stops a name that was rebound to loopback, and the Origin check
 * a page from elsewhere. The token is never a cookie, which the browser would send to every other port of this host.
 */
export const guard =
  (token: string): MiddlewareHandler<{ Bindings: HttpBindings }> =>
  async (c, next) => {
    const { localPort } = c.env.incoming.socket;
    const host = c.req.header('host');
    const origin = c.req.header('origin');
    if (![LOOPBACK, 'localhost'].some((name) => new URL(`http://${name}:${localPort}`).host === host))
      throw new Refusal(403, `The dashboard answers only at ${LOOPBACK}:${localPort}.`);
    if (origin !== undefined && origin !== `http://${host}`)
      throw new Refusal(403, 'The dashboard answers only its own page.');
    const given = c.req.header('authorization')?.replace(/^Bearer /i, '') ?? c.req.query('token') ?? '';
    if (!timingSafeEqual(digestOf(given), digestOf(token))) {
      c.header('WWW-Authenticate', 'Bearer');
      throw new Refusal(
        401,
        'This address lacks the token of this run. Open the one that "vibe-replay serve" printed.',
      );
    }
    // An export is posted only to keep the texts to mask out of its address.
    const methods = ['GET', 'HEAD', ...(c.req.path === '/api/export' ? ['POST'] : [])];
    if (!methods.includes(c.req.method)) {
      c.header('Allow', methods.join(', '));
      throw new Refusal(405, 'The dashboard changes nothing. Use GET.');
    }
    await next();
  };
