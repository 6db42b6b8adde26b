import { resolve } from 'node:path';
import { type Filters, findSessions, type Listing, ownArchives, ownFiles, sessionKey } from '@vibe-replay/discovery';
import { type Archived, archiveSessions, bytesAt } from '@vibe-replay/history/archive';
import { formatBytes, formatNumber, jsonText, oneLine, plural } from '@vibe-replay/model';
import { choose } from '../choose.ts';
import { host, withTilde } from '../host.ts';
import { foundAny, hasFailures, nothingFound, warnOfFailures } from '../listing-text.ts';
import { type FilterOptions, toFilters } from '../options.ts';
import { EXIT, fail, print, progress, say, UsageError, warn } from '../terminal.ts';

const WORDS: Record<Archived['outcome'], string> = {
  added: 'added',
  updated: 'updated',
  diverged: 'kept beside an earlier copy',
  unchanged: 'unchanged',
  gone: 'already gone from the assistant',
  failed: 'failed',
};

const MAX_NAMED = 10;

async function everything(filters: Filters): Promise<Listing[]> {
  const catalogue = await findSessions(host, filters, progress);
  warnOfFailures(catalogue);
  if (hasFailures(catalogue)) process.exitCode = EXIT.failure;
  if (!catalogue.listings.length)
    say(foundAny(catalogue) ? 'No session passes those filters.' : nothingFound(catalogue));
  // What is another machine's is that machine's to archive.
  return catalogue.listings.flatMap((listing) => (listing.host ? (listing.live ?? []) : listing));
}

async function named(args: string[], filters: Filters): Promise<Listing[]> {
  const chosen = new Map<string, Listing>();
  for (const each of args) for (const listing of await choose(each, filters)) chosen.set(sessionKey(listing), listing);
  return [...chosen.values()];
}

function reportTrouble(sessions: Archived[]): void {
  const troubled = sessions.filter(({ outcome, error }) => error || outcome === 'diverged');
  for (const { id, title, error } of troubled.slice(0, MAX_NAMED)) {
    const name = `"${oneLine(title, 60)}" (${id})`;
    if (error) fail(`${name} was not archived. ${error}`);
    else warn(`${name} has lost something since it was last archived. Both copies are kept.`);
  }
  if (troubled.length > MAX_NAMED) say(`And ${troubled.length - MAX_NAMED} more; --json lists them all.`);
  if (troubled.some(({ error }) => error)) process.exitCode = EXIT.failure;
}

export async function archive(args: string[], options: FilterOptions & { to?: string; json?: boolean }): Promise<void> {
  if (options.to === '') throw new UsageError('Give --to a folder.');
  const filters = await toFilters(options, host);
  const listings = await (args.length ? named(args, filters) : everything(filters));
  const { folder, sessions } = await archiveSessions(listings, host, progress, {
    folder: options.to && resolve(options.to),
    onWait: () => say('Waiting for another "vibe-replay archive" to finish.'),
  });
  reportTrouble(sessions);
  const counts = Object.entries(WORDS).map(([outcome, words]) => ({
    outcome,
    words,
    count: sessions.filter((session) => session.outcome === outcome).length,
  }));
  if (options.json) {
    const byOutcome = Object.fromEntries(counts.map(({ outcome, count }) => [outcome, count]));
    print(jsonText({ folder, counts: byOutcome, sessions }, 2));
  } else if (sessions.length) {
    const told = counts.flatMap(({ count, words }) => (count ? `${formatNumber(count)} ${words}` : []));
    print(`${plural(sessions.length, 'session')}: ${told.join(', ')}.`);
  }
  if (!sessions.length) return;
  say(`The archive is ${withTilde(folder)} (${formatBytes(bytesAt(folder))}).`);
  say('It is unredacted and private: it holds every secret that the sessions do. Share replays, never the archive.');
  if (!ownArchives(host).includes(folder))
    say(`For other commands to read it, set "archive" to that folder in ${withTilde(ownFiles(host).config)}.`);
}
