import { resolve } from 'node:path';
import { allBelow, grouped, type Session, titleOf, withoutWorktree } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { causeOf, isFile, type OnUnreadable, refuseOversized, stampOf, statOf } from '@vibe-replay/platform';
import {
  type Description,
  type Found,
  type Identity,
  type Listing,
  NO_PROGRESS,
  noteFailures,
  type Place,
  type Progress,
  type SearchContext,
  type Source,
  toDescription,
} from './source.ts';

/** Which files make up an assistant's sessions. One of them, the main file, stands for the session. */
export interface Locator {
  mainFilesIn(root: string, onUnreadable: OnUnreadable): string[];
  /** The main file of the session that a file is part of, judged by content. Null for any other file. */
  recognise(path: string): string | null;
  /** For a file that belongs to many sessions, such as an index: their main files. */
  indexedBy?(path: string): string[];
  /** The files that `read` may open, the main one included. They need not exist. */
  filesOf(main: string): string[];
  /** Changes whenever the session does. By default it is made from `filesOf`. */
  stamp?(main: string): string;
  /** Changes whenever the description does, for a layout whose `stamp` is too slow for listing. */
  descriptionStamp?(main: string): string;
}

/** An assistant that keeps each session in files of its own. */
export interface FileLayout extends Omit<Source, 'find' | 'open'> {
  /** The folders to search. */
  roots(host: Host): string[] | Promise<string[]>;
  /** Whether a root that does not exist is worth showing to the user. By default it is. */
  isUsual?(root: string): boolean;
  /** Called only once there are files, so that an assistant which is not used adds nothing to start-up. */
  locator(): Promise<Locator>;
  /** Describes a session without reading all of it. Null if it has no conversation of its own. By default it is read. */
  describe?(main: string): Description | null | Promise<Description | null>;
  /** What to say of a file that `describe` passes over. */
  skipReason?: string;
  read(main: string, progress: Progress, identity: Identity): Promise<Session>;
}

export const descriptionOf = (session: Session): Description => ({
  id: session.id,
  title: titleOf(session),
  project: session.project && withoutWorktree(session.project),
  remote: session.remote,
  updatedAt: session.updatedAt,
});

const stampIn = (locator: Locator, main: string): string =>
  locator.stamp?.(main) ?? locator.filesOf(main).map(stampOf).join(' ');

export function fileSource(layout: FileLayout): Source {
  const identity = { source: layout.name, assistant: layout.assistant };
  const load = (main: string, progress: Progress): Promise<Session> => {
    refuseOversized(main);
    return layout.read(main, progress, identity);
  };
  const describe = async (main: string): Promise<Description | null> => {
    if (layout.describe) return layout.describe(main);
    const session = await load(main, NO_PROGRESS);
    return session.events.length ? descriptionOf(session) : null;
  };
  const listingOf = (main: string, description: Description, locator: Locator): Listing => ({
    ...description,
    ...identity,
    path: main,
    stamp: () => stampIn(locator, main),
    parts: async () => locator.filesOf(main).flatMap((path) => (isFile(path) ? { path } : [])),
    load: async (progress) => load(main, progress),
  });

  async function find({ host, cache, progress, idPrefix }: SearchContext): Promise<Found> {
    const found: Found = { listings: [], places: [], skipped: [] };
    const onUnreadable = noteFailures(found.skipped);
    const described: { listing: Listing; place: Place }[] = [];
    for (const root of new Set(await layout.roots(host))) {
      if (!statOf(root)) {
        if (layout.isUsual?.(root) ?? true) found.places.push({ path: root, exists: false, sessions: 0 });
        continue;
      }
      const locator = await layout.locator();
      const mains = locator.mainFilesIn(root, onUnreadable);
      const place = { path: root, exists: true, sessions: 0 };
      found.places.push(place);
      if (mains.length) progress.start(`Finding ${layout.assistant} sessions`, mains.length);
      for (const path of mains) {
        try {
          const current = locator.descriptionStamp?.(path) ?? stampIn(locator, path);
          const description = toDescription(
            cache.get(path, layout.name, current) ??
              cache.set(path, layout.name, current, (await describe(path)) ?? false),
          );
          if (!description)
            found.skipped.push({ path, reason: layout.skipReason ?? 'holds no conversation', failed: false });
          else described.push({ listing: listingOf(path, description, locator), place });
        } catch (error) {
          onUnreadable(path, causeOf(error));
        }
        progress.advance(1);
      }
    }
    const ids = new Set(described.map(({ listing }) => listing.id));
    const children = grouped(described, ({ listing }) => listing.parentId);
    const childrenOf = (id: string): string[] => children.get(id)?.map(({ listing }) => listing.id) ?? [];
    for (const { listing, place } of described) {
      if (listing.parentId && ids.has(listing.parentId))
        found.skipped.push({ path: listing.path, reason: 'is a sub-agent, shown within its parent', failed: false });
      else if (listing.id.toLowerCase().startsWith(idPrefix)) {
        listing.agentIds = allBelow(listing.id, childrenOf);
        found.listings.push(listing);
        place.sessions++;
      }
    }
    return found;
  }

  async function open(given: string): Promise<Listing[] | null> {
    const [path, locator] = [resolve(given), await layout.locator()];
    const indexed = locator.indexedBy?.(path) ?? [];
    const listings: Listing[] = [];
    for (const main of (indexed.length ? indexed : [path]).flatMap((each) => locator.recognise(each) ?? [])) {
      // A file that is named is opened even if a search would pass over it.
      const description = indexed.length
        ? await describe(main)
        : ((await layout.describe?.(main)) ?? descriptionOf(await load(main, NO_PROGRESS)));
      if (description) listings.push(listingOf(main, description, locator));
    }
    return listings.length ? listings : null;
  }

  const resume: Source['resume'] = (listing) => (listing.archived ? null : (layout.resume?.(listing) ?? null));
  return { ...layout, resume, find, open };
}
