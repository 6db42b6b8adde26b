import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { NO_PROGRESS, openFile } from '../packages/discovery/src/index.ts';
import { addShellActions } from '../packages/discovery/src/shell/session.ts';
import { hostAt, PIXEL, removeScratch, scratch } from '../packages/discovery/src/testing.ts';
import { FORMATS } from '../packages/export/src/index.ts';
import { hostileText, sessionSaying } from '../packages/export/src/testing.ts';
import {
  abandoned,
  agent,
  call,
  edit,
  prompt,
  reply,
  request,
  sessionOf,
  shell,
} from '../packages/model/src/testing.ts';
import { ROOT } from './command.ts';

afterAll(removeScratch);

const text = fc.oneof(hostileText, fc.string({ unit: 'binary' }), fc.constantFrom('</script>', '">', '$&'));
// Through text, since JSON has no negative zero.
const input = fc.json({ maxDepth: 3 }).map((json) => ({ value: JSON.parse(json) }));

const { events } = fc.letrec((tie) => ({
  events: fc.array(tie('event'), { maxLength: 6 }),
  event: fc.oneof(
    { maxDepth: 3 },
    text.map((words) => prompt(words)),
    // Two of these do not fit in one chunk.
    fc.constant('é'.repeat(150_000)).map((words) => reply(words)),
    fc.tuple(text, text).map(([command, output]) => shell(command, output)),
    text.map((path) => edit(`/srv/${path}`, {}, 'create')),
    input.map((value) => call('mcp', { input: value, images: ['image1'] })),
    tie('events').map((nested) => agent(nested)),
    tie('events').map(abandoned),
  ),
}));

const anySession = fc.oneof(
  text.map(sessionSaying),
  fc.tuple(events, text, fc.array(fc.nat())).map(([all, title, outputs]) =>
    sessionOf(all, {
      title,
      usage: outputs.map((output) => request({ output })),
      images: [{ id: 'image1', mediaType: 'image/png', data: PIXEL }],
    }),
  ),
);

// A command's actions are worked out anew on reading, so these must be the ones that loading gives.
const session = anySession.map(addShellActions);

test.each(['html', 'json'])('any sessions survive being written as %s and read back', (format) =>
  fc.assert(
    fc.asyncProperty(fc.array(session, { minLength: 1, maxLength: 3 }), async (sessions) => {
      let file = '';
      for await (const piece of FORMATS[format].write(sessions, { assets: join(ROOT, 'dist') })) file += piece;
      const folder = scratch({ file });
      const listings = await openFile(join(folder, 'file'), hostAt(folder));
      expect(await Promise.all(listings.map((listing) => listing.load(NO_PROGRESS)))).toEqual(sessions);
    }),
    { seed: 1, numRuns: 40 },
  ),
);
