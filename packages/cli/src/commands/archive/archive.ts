import { resolve } from 'node:path';
import {
  type Archived,
  type ArchivedListing,
  archiveSessions,
  bytesAt,
  copiesIn,
  copyName,
  findInArchives,
  lostArchive,
  otherCopies,
  ownArchives,
  type Verified,
} from '@vibe-replay/archive';
import { hasFailures } from '@vibe-replay/core/catalogue';
import { choose } from '@vibe-replay/core/choose';
import { findWithProject } from '@vibe-replay/core/project';
import { applyFilters, type Filters, type Listing, readConfig, sessionKey } from '@vibe-replay/discovery';
import { formatBytes, formatNumber, oneLine, plainText, plural, UsageError } from '@vibe-replay/model';
import { ownFiles } from '@vibe-replay/platform';
import { chooser } from '../../choose.ts';
import { host, withTilde } from '../../host.ts';
import { formatAge, nonePassed, warnOfArchive, warnOfFailures } from '../../terminal/listing-text.ts';
import { EXIT, fail, print, printJson, progress, say, warn } from '../../terminal/terminal.ts';
import { type FilterOptions, toFilters } from '../options.ts';

interface Options extends FilterOptions {
  to?: string;
  verify?: boolean;
  copies?: boolean;
  new?: boolean;
  json?: boolean;
}

const WORDS: Record<Archived['outcome'], string> = {
  added: 'added',
  updated: 'updated',
  diverged: 'kept beside an earlier copy',
  unchanged: 'unchanged',
  gone: 'already gone from the assistant',
  failed: 'failed',
};

const MAX_NAMED = 10;

async function everything(filters: Filters, isNew = false): Promise<Listing[]> {
  const catalogue = await findWithProject(host, { ...filters, namedRootsOnly: true }, progress);
  // An archive that is being replaced is no failure.
  const lost = lostArchive(host);
  if (isNew) catalogue.archive.skipped = catalogue.archive.skipped.filter(({ path }) => path !== lost?.path);
  warnOfFailures(catalogue);
  if (hasFailures(catalogue)) process.exitCode = EXIT.failure;
  if (!catalogue.listings.length) say(nonePassed(catalogue));
  // Another machine archives its own sessions. Where this one has a lesser copy of one, that copy is taken.
  return catalogue.listings.flatMap((listing) =>
    listing.host ? [listing.live ?? [], listing.liveAgents ?? []].flat() : listing,
  );
}

async function named(args: string[], filters: Filters): Promise<Listing[]> {
  const chosen = new Map<string, Listing>();
  for (const each of args)
    for (const listing of await choose(chooser, each, filters))
      chosen.set(`${sessionKey(listing)} ${resolve(listing.path)}`, listing);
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

function reportChecks({ files, mended, damaged }: Verified, wasAsked: boolean): void {
  for (const { title, path } of mended)
    warn(`The archived copy of "${oneLine(title, 60)}" was damaged, and is mended from ${withTilde(path)}.`);
  for (const { title, copy, path, stored, error } of damaged)
    fail(
      `The archived copy of "${oneLine(title, 60)}" (${copy}) is damaged and cannot be mended: ` +
        `${withTilde(stored)} no longer holds ${withTilde(path)}. ${error}`,
    );

  if (wasAsked) say(`Checked ${plural(files, 'file')}: ${mended.length} mended, ${damaged.length} still damaged.`);
}

const copyLine = (copy: ArchivedListing): string =>
  plainText(
    [
      copyName(copy),
      formatBytes(copy.size).padStart(8),
      formatAge(copy.updatedAt, host.now()).padEnd(10),
      oneLine(copy.title, 40) + (copy.host ? ` (on ${copy.host})` : ''),
    ].join('  '),
  );

function copyJson(copy: ArchivedListing): object {
  const { id, source, title, updatedAt, size, host: machine = null } = copy;
  return { name: copyName(copy), id, source, title, updatedAt, size, host: machine };
}

async function listCopies(args: string[], filters: Filters, folders?: string[], isJson = false): Promise<void> {
  const keys = new Set((await named(args, filters)).map(sessionKey));
  const archive = findInArchives(folders, host, progress);
  warnOfArchive(archive);
  if (archive.skipped.length) process.exitCode = EXIT.failure;
  const entries = archive.entries.filter((entry) => !args.length || keys.has(sessionKey(entry)));
  const copies = applyFilters(copiesIn(entries, host), filters, host);
  if (isJson) printJson(copies.map(copyJson));
  else if (copies.length) print(copies.map(copyLine).join('\n'));
  else say('There is no archived copy.');
}

function reportCopies(copies: ArchivedListing[]): void {
  if (!copies.length) return;
  say('Other copies are kept too. Give one’s name to "vibe-replay export" or "vibe-replay archive restore":');
  for (const copy of copies.slice(0, MAX_NAMED)) say(`  ${copyLine(copy)}`);
  if (copies.length > MAX_NAMED)
    say(`And ${copies.length - MAX_NAMED} more; "vibe-replay archive --copies" lists all.`);
}

export async function archive(args: string[], options: Options): Promise<void> {
  if (options.to === '') throw new UsageError('Give --to a folder.');
  if (options.copies && (options.verify || options.new))
    throw new UsageError('--copies only lists, so it cannot go with --verify or --new.');
  const filters = await toFilters(options, host);
  const folders = options.to ? [resolve(options.to)] : undefined;
  if (options.copies) return listCopies(args, filters, folders, options.json);
  if (!folders) await readConfig(host);
  const listings = await (args.length ? named(args, filters) : everything(filters, options.new));
  const isNarrowed = args.length > 0 || Object.values(filters).some((value) => value !== undefined);
  const { folder, sessions, verified } = await archiveSessions(listings, host, progress, {
    folder: folders?.[0],
    verify: options.verify ? (isNarrowed ? 'given' : 'all') : undefined,
    isNew: options.new,
    onWait: () => say('Waiting for another "vibe-replay archive" to finish.'),
  });
  const held = findInArchives(folders, host, progress);
  // The user's own archive has been reported with the sessions.
  if (options.verify && held.skipped.length && (folders || args.length)) {
    warnOfArchive(held);
    process.exitCode = EXIT.failure;
  }
  const ownEntries = held.entries.filter((entry) => !entry.host);
  const others = otherCopies(listings, ownEntries, host);
  reportTrouble(sessions);
  reportChecks(verified, !!options.verify);
  const counts = Object.entries(WORDS).map(([outcome, words]) => ({
    outcome,
    words,
    count: sessions.filter((session) => session.outcome === outcome).length,
  }));
  if (options.json) {
    const byOutcome = Object.fromEntries(counts.map(({ outcome, count }) => [outcome, count]));
    printJson({ folder, counts: byOutcome, sessions, otherCopies: others.map(copyJson), verified });
  } else if (sessions.length) {
    const told = counts.flatMap(({ count, words }) => (count ? `${formatNumber(count)} ${words}` : []));
    print(`${plural(sessions.length, 'session')}: ${told.join(', ')}.`);
  }
  if (!sessions.length) return;
  reportCopies(others);
  say(`The archive is ${withTilde(folder)} (${formatBytes(bytesAt(folder))}).`);
  say('It is unredacted and private: it holds every secret that the sessions do. Share replays, never the archive.');
  if (!ownArchives(host).includes(folder))
    say(`For other commands to read it, set "archive" to that folder in ${withTilde(ownFiles(host).config)}.`);
}
