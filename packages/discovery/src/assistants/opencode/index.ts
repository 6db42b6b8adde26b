import { resolve } from 'node:path';
import { isFile, isSqliteFile, pathsOf, reasonOf, statOf, Unreadable } from '@vibe-replay/platform';
import { type Found, type Identity, type Listing, noteFailures, type Source } from '../../kit/source.ts';
import { databasesOf, dataFolder, OPENCODE, type Places, resumeArguments } from './locate.ts';

/** A source for OpenCode, or for a product that is built on it. */
export function openCodeSource(identity: Identity, places: Places): Source {
  const startingWith = (prefix: string, listings: Listing[]): Listing[] =>
    listings.filter(({ id }) => id.toLowerCase().startsWith(prefix));

  return {
    name: identity.source,
    assistant: identity.assistant,
    aliases: [],
    hint: `Set ${places.variable} or XDG_DATA_HOME if its database is elsewhere.`,
    ownFiles: { inXdg: [places.name] },
    resume: ({ id }) => resumeArguments(places, id),

    async find(context) {
      const { host, idPrefix } = context;
      const found: Found = { listings: [], places: [], skipped: [] };
      const onUnreadable = noteFailures(found.skipped);
      const add = (path: string, listings: Listing[]): void => {
        found.listings = found.listings.concat(startingWith(idPrefix, listings));
        found.places.push({ path, exists: statOf(path) !== null, sessions: listings.length });
      };
      const inDatabase = async (path: string): Promise<Listing[]> => {
        try {
          const survey = await (await import('./database.ts')).surveyDatabase(path, identity, context);
          const problem = survey ? survey.problem : 'it has no tables of sessions that this version reads';
          if (problem) onUnreadable(path, problem);
          return survey?.listings ?? [];
        } catch (error) {
          onUnreadable(path, reasonOf(error));
          return [];
        }
      };
      for (const path of databasesOf(host, places)) add(path, statOf(path) ? await inDatabase(path) : []);
      // The move to SQLite leaves the files behind.
      const moved = new Set(found.listings.map(({ id }) => id));
      const storage = pathsOf(host).join(dataFolder(host, places), 'storage');
      if (!statOf(storage)) return found;
      const { sessionsInStorage } = await import('./storage.ts');
      const older = sessionsInStorage(storage, identity, ([{ id }]) => !moved.has(id), onUnreadable);
      if (older.length) add(storage, older);
      return found;
    },

    async open(given, context) {
      const database = resolve(given).replace(/-(?:wal|shm)$/, '');
      const survey =
        isFile(database) && isSqliteFile(database)
          ? await (await import('./database.ts')).surveyDatabase(database, identity, context)
          : (await import('./storage.ts')).surveyFile(resolve(given), identity);
      if (survey?.owner !== places.name) return null;
      if (survey.problem && !survey.listings.length) throw new Unreadable(given, survey.problem);
      return startingWith(context.idPrefix, survey.listings);
    },
  };
}

export const opencode: Source = {
  ...openCodeSource({ source: 'opencode', assistant: 'OpenCode' }, OPENCODE),
  writer: async (host) => (await import('./write/writer.ts')).writerFor(host),
};
