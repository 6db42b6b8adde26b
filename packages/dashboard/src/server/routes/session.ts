import { prepare } from '@vibe-replay/core';
import type { Listing } from '@vibe-replay/discovery';
import { FORMATS, type FormatName, writerTools } from '@vibe-replay/export';
import { type Comment, mergeComments } from '@vibe-replay/model';
import type { Disclosed } from '@vibe-replay/privacy';
import { type Context, Hono } from 'hono';
import { Refusal } from '../errors.ts';
import type { History } from '../history.ts';
import type { DashboardOptions } from '../options.ts';
import { download } from './download.ts';
import { type EditOptions, optionsOf } from './edits.ts';
import { oneOf } from './filters.ts';
import { Replays } from './replays.ts';

const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];
const WORDS_IN_NAME = 6;

/** Only ASCII letters and digits of the masked title are used, so the name is safe in a header and on any disk. */
const fileNameOf = (title: string, ending: string): string =>
  [...(title.toLowerCase().match(/[a-z0-9]{1,20}/g) ?? []).slice(0, WORDS_IN_NAME), ending].join('-');

/** The comments join the session before it is masked, so their secrets are masked too. */
const withComments = (listing: Listing, comments: Comment[]): Listing => ({
  ...listing,
  async load(progress) {
    const session = await listing.load(progress);
    return { ...session, comments: mergeComments(session, comments).comments };
  },
});

/** A request names a session and a part only as keys of a map, never as a path. */
export function sessionRoutes(history: History, { assets, host }: DashboardOptions): Hono {
  const tools = writerTools(assets);
  const shared = (listing: Listing, { comments, ...edits }: EditOptions = {}): Promise<Disclosed[]> =>
    prepare([comments?.length ? withComments(listing, comments) : listing], host, { ...edits, audience: 'others' });
  const replays = new Replays(tools, shared);
  const listingOf = async (c: Context): Promise<Listing> => {
    const listing = (await history.look()).byKey.get(c.req.query('session') ?? '');
    if (!listing) throw new Refusal(404, 'There is no such session. Its assistant may have deleted it.');
    return listing;
  };
  return new Hono()
    .get('/viewer', (c) => c.json({ viewer: tools.viewer, scriptHash: tools.scriptHash }))
    .get('/session', async (c) => c.json(await replays.open(await listingOf(c))))
    .get('/part', async (c) => {
      const part = await replays.part(await listingOf(c), c.req.query('name') ?? '');
      if (part === undefined) throw new Refusal(404, 'This session has no such part.');
      return c.text(part);
    })
    .on(['GET', 'POST'], '/export', async (c) => {
      const format = FORMATS[oneOf(c.req.query(), 'format', FORMAT_NAMES) ?? 'html'];
      const edits = c.req.method === 'POST' ? optionsOf(await c.req.text()) : {};
      const sessions = await shared(await listingOf(c), edits);
      return download(c, fileNameOf(sessions[0]?.title ?? '', format.fileName), format.write(sessions, { assets }));
    });
}
