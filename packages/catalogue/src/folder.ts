import { join } from 'node:path';
import {
  Cache,
  descriptionOf,
  type Found,
  isEncrypted,
  type Listing,
  NO_PROGRESS,
  openFile,
  type Progress,
  type SearchContext,
  sourceNamed,
  toDescription,
  understood,
} from '@vibe-replay/discovery';
import { allBelow, fields, grouped, records, type Session, string, strings, UserError } from '@vibe-replay/model';
import { type Host, headOf, ownFiles, reasonOf, sha256, stampOf, statOf } from '@vibe-replay/platform';
import { examine, type Held } from './examine.ts';
import { walk } from './walk.ts';

export const UNKNOWN_FORMAT = 'it is in no format that this version reads';

const stampOfAll = (held: Held[]): string =>
  [...new Set(held.flatMap(({ sideFiles }) => sideFiles))].map(stampOf).join(' ');

/** Null unless the cache has the file, and none of its side files has changed. */
function remembered(path: string, stamp: string, cache: Cache): Held[] | null {
  const known = fields(cache.get(path, 'held', stamp));
  const held = records(known.held).flatMap((entry): Held | [] => {
    const description = toDescription(entry);
    if (!description) return [];
    return {
      ...description,
      source: String(entry.source),
      assistant: String(entry.assistant),
      path: String(entry.path),
      bundled: entry.bundled === true,
      isExcerpt: entry.isExcerpt === true,
      sideFiles: strings(entry.sideFiles),
      parent: string(entry.parent) ?? undefined,
    };
  });
  return known.sides === stampOfAll(held) ? held : null;
}

async function load(held: Held, agents: Held[], host: Host, progress: Progress): Promise<Session> {
  const loose = held.bundled ? undefined : await sourceNamed(held.source)?.looseFiles?.();
  const agentFiles = agents.map(({ path }) => path);
  if (loose) return understood({ ...loose.read(held.path, agentFiles, progress), id: held.id });
  const listing = (await openFile(held.path, host)).find(({ id }) => id === held.id);
  if (!listing) throw new UserError(`${held.path} no longer holds that session.`);
  return listing.load(progress);
}

function listingOf(held: Held, agents: Held[], host: Host): Listing {
  const { sideFiles: _, parent: __, ...description } = held;
  const files = [...new Set([held, ...agents].flatMap(({ path, sideFiles }) => [path, ...sideFiles]))];
  return {
    ...description,
    paths: agents.length ? [held, ...agents].map(({ path }) => path) : undefined,
    agentIds: agents.map(({ id }) => id),
    stamp: () => files.map(stampOf).join(' '),
    parts: async () => files.flatMap((path) => (statOf(path) ? { path } : [])),
    load: (progress) => load(held, agents, host, progress),
  };
}

const keyOf = (source: string, id?: string): string => `${source}:${id}`;
const sizeOf = ({ path }: Held): number => statOf(path)?.size ?? 0;

/** Each session with all the sub-agents below it, of which the longest copy counts. One without a parent stands alone. */
function families(all: Held[]): [Held, Held[]][] {
  const withParents = all.filter(({ parent }) => parent);
  const copies = grouped(withParents, ({ source, id }) => keyOf(source, id));
  const agents = [...copies.values()].flatMap((same) => same.sort((a, b) => sizeOf(b) - sizeOf(a)).slice(0, 1));
  const children = grouped(agents, ({ source, parent }) => keyOf(source, parent));
  const placed = new Set<Held>();
  const familyOf = (head: Held): [Held, Held[]] => {
    const below = head.bundled ? [] : allBelow(head, ({ source, id }) => children.get(keyOf(source, id)) ?? []);
    for (const member of [head, ...below]) placed.add(member);
    return [head, below];
  };
  const found = all.filter(({ parent }) => !parent).map(familyOf);
  const hasParent = ({ source, parent }: Held): boolean => copies.has(keyOf(source, parent));
  for (const agent of [...agents.filter((each) => !hasParent(each)), ...agents])
    if (!placed.has(agent)) found.push(familyOf(agent));
  return found;
}

/** A sub-agent that stands alone has to be read to be described. Null if it has no steps. */
async function described(listing: Listing, cache: Cache): Promise<Listing | null> {
  const stamp = listing.stamp();
  let known = cache.get(listing.path, 'alone', stamp);
  if (known === undefined) {
    const session = await listing.load(NO_PROGRESS);
    known = cache.set(listing.path, 'alone', stamp, session.events.length > 0 && descriptionOf(session));
  }
  const description = toDescription(known);
  return description && { ...listing, ...description };
}

/** The sessions, replays and JSON exports at any depth of a folder. A file is opened again only when it changes. */
export async function findInFolder(folder: string, context: SearchContext): Promise<Found> {
  const { host, cache, progress, idPrefix } = context;
  const skipped: Found['skipped'] = [];
  const skip = (path: string, reason: string, failed = false): void => void skipped.push({ path, reason, failed });
  const fail = (path: string, error: unknown): void => {
    const [reason = ''] = reasonOf(error).split('\n');
    skip(path, reason.replace(`${path} `, 'it ').replace(/\.$/, ''), true);
  };
  const cacheFolder = ownFiles(host).cache;
  // Kept apart from the list cache, which every command reads, because a project has thousands of other files.
  const others = new Cache(join(cacheFolder, 'folders', `${sha256(folder).slice(0, 16)}.json`));
  const paths = walk(folder, cacheFolder, (path, reason) => skip(path, reason, true));

  async function heldIn(path: string): Promise<Held[] | null> {
    const stamp = stampOf(path);
    if (others.get(path, 'other', stamp)) return null;
    const known = remembered(path, stamp, cache);
    if (known) return known;
    if (headOf(path, 1) && isEncrypted(path)) {
      skip(path, 'encrypted, so it opens only by its path');
      return null;
    }
    const held = await examine(path, context);
    if (held) cache.set(path, 'held', stamp, { held, sides: stampOfAll(held) });
    else others.set(path, 'other', stamp, true);
    return held;
  }

  // A side file can lead to its session too, so each session is kept under its main file.
  const all = new Map<string, Held>();
  progress.start('Finding sessions', paths.length);
  for (const path of paths) {
    try {
      const held = await heldIn(path);
      for (const each of held ?? []) all.set(`${each.path} ${each.id}`, each);
      if (held?.length === 0) skip(path, 'holds no conversation');
      else if (!held && path.endsWith('.jsonl')) skip(path, statOf(path)?.size ? UNKNOWN_FORMAT : 'empty');
    } catch (error) {
      fail(path, error);
    }
    progress.advance(1);
  }
  others.save();

  const sideFiles = new Set([...all.values()].flatMap((held) => held.sideFiles));
  const listings: Listing[] = [];
  const own = [...all.values()].filter(({ path, parent }) => parent || !sideFiles.has(path));
  for (const [head, agents] of families(own)) {
    if (!head.id.toLowerCase().startsWith(idPrefix)) continue;
    try {
      const listing = listingOf(head, agents, host);
      const shown = head.parent ? await described(listing, cache) : listing;
      if (shown) listings.push(shown);
      else skip(head.path, 'holds no conversation');
    } catch (error) {
      fail(head.path, error);
    }
  }
  return {
    listings,
    places: [{ path: folder, exists: true, sessions: listings.length }],
    skipped: skipped.filter(({ path, failed }) => failed || !sideFiles.has(path)),
  };
}
