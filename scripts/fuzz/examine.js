// What must hold for any input: a clear refusal, or a valid session that can be masked, written and handed on.
import { join } from 'node:path';
import { findAtPath, findSessions, findsOf } from '../../packages/catalogue/src/catalogue.ts';
import { prepareReview, readReview } from '../../packages/core/src/review/index.ts';
import { isReviewFile, NO_PROGRESS, openFile, readConfig, SOURCES } from '../../packages/discovery/src/index.ts';
import { hostAt, writeFiles } from '../../packages/discovery/src/testing.ts';
import { FORMATS } from '../../packages/export/src/index.ts';
import { REVIEW_FORMATS } from '../../packages/export/src/review/index.ts';
import { copyOf } from '../../packages/migrate/src/install.ts';
import { UserError } from '../../packages/model/src/index.ts';
import { check, sessionSchema } from '../../packages/model/src/session/schema.ts';
import { disclose } from '../../packages/privacy/src/index.ts';
import { replayParts } from '../../packages/replay-file/src/index.ts';
import { reviewAddition } from '../../packages/replay-file/src/review.ts';

/** The engine's own words, which show that a fault was passed on as if it were a reason. */
const RAW =
  /Cannot (?:read|set) propert|Cannot convert|is not (?:a function|iterable)|Invalid (?:\w+ length|time)|call stack|out of range/;

function refusal(reason) {
  if (RAW.test(reason)) throw new Error(`A raw error was given as a reason: ${reason}`);
  return 'refused';
}

/** A page needs the built viewer, so its parts stand for it. */
async function writeTexts({ html: _, ...formats }, disclosed) {
  for (const { write } of Object.values(formats)) for await (const _piece of write(disclosed, {}));
}

/** Each assistant's copy must open again. A writer asks its client for its version, so this host has no programs. */
async function handOff(session, home) {
  const host = hostAt(home, { env: { PATH: home } });
  for (const { name, writer } of SOURCES.filter((source) => source.writer)) {
    const { id, lines } = copyOf(await writer(host), session, home, host);
    const path = join(writeFiles(join(home, name), { [`${id}.jsonl`]: lines.join('') }), `${id}.jsonl`);
    try {
      const [copy] = await openFile(path, host);
      check(sessionSchema, await copy.load(NO_PROGRESS));
    } catch (cause) {
      throw new Error(`The copy for ${name} does not open: ${cause.message}`);
    }
  }
}

async function examineSession(listing, host) {
  const session = await listing.load(NO_PROGRESS);
  check(sessionSchema, session);
  for (const warning of session.warnings) refusal(warning);
  const disclosed = disclose([session], { audience: 'others', rules: (await readConfig(host)).redact });
  await replayParts(disclosed, { gzip: async () => '' });
  await writeTexts(FORMATS, disclosed);
  await handOff(disclosed[0], host.home);
}

async function examineReview(path, host) {
  const disclosed = await prepareReview(await readReview([path], host), host, { audience: 'others' });
  const { review, sessions } = disclosed;
  await replayParts(sessions, { gzip: async () => '' }, reviewAddition(review, sessions));
  await writeTexts(REVIEW_FORMATS, disclosed);
}

/** Reads one file or folder, or else all that is found in the home. */
export async function examine(home, path) {
  const host = hostAt(home, { env: { PATH: process.env.PATH } });
  try {
    if (path && isReviewFile(path)) await examineReview(path, host);
    const found = await (path ? findAtPath(path, host) : findSessions(host));
    for (const { reason } of findsOf(found).flatMap(({ skipped }) => skipped)) refusal(reason);
    for (const listing of found.listings) await examineSession(listing, host);
    return found.listings.length ? 'read' : 'refused';
  } catch (error) {
    if (error instanceof UserError) return refusal(error.message);
    throw error;
  }
}
