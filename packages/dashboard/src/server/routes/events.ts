import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { Status } from '../../api.ts';
import { type History, revisionOf } from '../history.ts';

const POLL_MS = 400;

async function statusOf(history: History, session: string | undefined): Promise<Status> {
  const { revision, byKey } = await history.look();
  if (session !== undefined) {
    const listing = byKey.get(session);
    return { revision: listing ? revisionOf(listing) : null, indexing: null };
  }
  // A list that was answered before the index lacks its topics and scores.
  return { revision: `${revision} ${!history.indexing} ${history.notices.length}`, indexing: history.indexing };
}

/** Says only that something changed. The page then asks for what it shows. */
export const eventRoutes = (history: History): Hono =>
  new Hono().get('/events', (c) =>
    // The answer to HEAD is never read, so its stream would never end.
    c.req.method === 'HEAD'
      ? c.body(null)
      : streamSSE(c, async (stream) => {
          for (let sent = ''; !stream.aborted; await stream.sleep(POLL_MS)) {
            const data = JSON.stringify(await statusOf(history, c.req.query('session')));
            if (data !== sent) await stream.writeSSE({ data });
            sent = data;
          }
        }),
  );
