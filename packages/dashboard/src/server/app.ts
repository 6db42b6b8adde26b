import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { answerError, Refusal } from './errors.ts';
import { guard } from './guard.ts';
import type { History } from './history.ts';
import type { DashboardOptions } from './options.ts';
import { dashboardPage } from './page.ts';
import { browseRoutes } from './routes/browse.ts';
import { eventRoutes } from './routes/events.ts';
import { lessonRoutes } from './routes/lessons.ts';
import { reviewRoutes } from './routes/review.ts';
import { sessionRoutes } from './routes/session.ts';
import { usageRoutes } from './routes/usage.ts';

export function createApp(
  token: string,
  history: History,
  options: DashboardOptions,
): Hono<{ Bindings: HttpBindings }> {
  const { html, policy } = dashboardPage(options.assets);
  return new Hono<{ Bindings: HttpBindings }>()
    .use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: 'DENY' }))
    .use(async (c, next) => {
      await next();
      c.res.headers.set('Cache-Control', 'no-store');
      c.res.headers.set('Content-Security-Policy', policy);
    })
    .use(guard(token))
    .get('/', (c) => c.html(html))
    .route('/api', browseRoutes(history))
    .route('/api', usageRoutes(history))
    .route('/api', lessonRoutes(history))
    .route('/api', sessionRoutes(history, options))
    .route('/api', reviewRoutes(history, options))
    .route('/api', eventRoutes(history))
    .notFound((c) => answerError(new Refusal(404, 'There is nothing at this address.'), c))
    .onError((error, c) => {
      // A tab that is left from an earlier run gets the page, which then shows the refusal of its own request.
      const isOldTab =
        error instanceof Refusal && error.status === 401 && c.req.header('sec-fetch-dest') === 'document';
      return isOldTab ? c.html(html, 401) : answerError(error, c);
    });
}
