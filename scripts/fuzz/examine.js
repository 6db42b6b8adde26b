// What must hold for any input: a clear refusal, or a valid session that can be masked and written.
import { findSessions, NO_PROGRESS, openFile } from '../../packages/discovery/src/index.ts';
import { hostAt } from '../../packages/discovery/src/testing.ts';
import { exportMarkdown } from '../../packages/export/src/markdown/index.ts';
import { UserError } from '../../packages/model/src/index.ts';
import { check, sessionSchema } from '../../packages/model/src/session/schema.ts';
import { replayParts } from '../../packages/replay-file/src/index.ts';

/** The engine's own words, which show that a fault was passed on as if it were a reason. */
const RAW =
  /Cannot (?:read|set) propert|Cannot convert|is not (?:a function|iterable)|Invalid (?:\w+ length|time)|call stack|out of range/;

function refusal(reason) {
  if (RAW.test(reason)) throw new Error(`A raw error was given as a reason: ${reason}`);
  return 'refused';
}

async function listingsIn(home, path) {
  if (path) return openFile(path, hostAt(home));
  const { listings, bySource } = await findSessions(hostAt(home));
  for (const { reason } of bySource.flatMap(({ skipped }) => skipped)) refusal(reason);
  return listings;
}

/** Reads one file, or else all that is found in the home. */
export async function examine(home, path) {
  try {
    const listings = await listingsIn(home, path);
    for (const listing of listings) {
      const session = await listing.load(NO_PROGRESS);
      check(sessionSchema, session);
      for (const warning of session.warnings) refusal(warning);
      await replayParts([session], { gzip: async () => '' });
      Array.from(exportMarkdown([session]));
    }
    return listings.length ? 'read' : 'refused';
  } catch (error) {
    if (error instanceof UserError) return refusal(error.message);
    throw error;
  }
}
