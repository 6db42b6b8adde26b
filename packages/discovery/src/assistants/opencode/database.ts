import { fields, plural, records, string, UserError } from '@vibe-replay/model';
import { databaseStamp, digest, excerptOf, LiveDatabase, type Rows as TableRows } from '@vibe-replay/platform';
import { type Identity, type Listing, type SearchContext, toDescription } from '../../kit/source.ts';
import { ownerOf } from './locate.ts';
import { describe, type Family, familiesOf, OPENING_MESSAGES } from './records.ts';
import { Rows } from './rows.ts';

export interface Survey {
  /** The product whose store it is. */
  owner: string;
  listings: Listing[];
  /** Why some of its sessions are not listed. */
  problem: string | null;
}

/** What is cached of a database. False if it is of another kind. */
function summarise(path: string, rows: Rows): unknown {
  if (!rows.isStore) return false;
  const infos = rows.infos();
  let newer = 0;
  const sessions = familiesOf(infos).flatMap((family) => {
    const [head] = family;
    const stamps = family.map((info) => rows.stampOf(info));
    if (!stamps[0]) {
      if (rows.isInNewerFormat(head.id)) newer++;
      return [];
    }
    const stamp = digest('sha256', JSON.stringify([family, stamps]), 'base64url');
    return { ...describe(head, () => rows.messagesOf(head, OPENING_MESSAGES)), stamp };
  });
  const problem = newer ? `it has ${plural(newer, 'session')} in a newer format than this version reads` : null;
  return { owner: ownerOf(path, infos), sessions, problem };
}

function familyIn(rows: Rows, id: string, path: string): Family {
  const family = familiesOf(rows.infos()).find(([head]) => head.id === id);
  if (family) return family;
  throw new UserError(`Session ${id} is no longer in ${path}. Run "vibe-replay list" to see your sessions.`);
}

/** The sessions in a database, or null if it has other tables. */
export async function surveyDatabase(path: string, identity: Identity, context: SearchContext): Promise<Survey | null> {
  const { host, cache } = context;
  const withRows = <Result>(work: (rows: Rows) => Result): Promise<Result> =>
    LiveDatabase.use(path, host.platform, (database) => database.read((query) => work(new Rows(query))));

  const contentOf = (id: string): Pick<Listing, 'load' | 'parts'> => ({
    async load() {
      const { readSession } = await import('./read.ts');
      const { family, messages } = await withRows((rows) => {
        const family = familyIn(rows, id, path);
        return { family, messages: new Map(family.map((info) => [info.id, rows.messagesOf(info)])) };
      });
      return readSession(identity, family, (each) => messages.get(each) ?? []);
    },
    parts: () =>
      LiveDatabase.use(path, host.platform, async (database) => {
        const family = database.read((query) => familyIn(new Rows(query), id, path));
        const ids = family.map((info) => info.id);
        const among = `IN (${ids.map(() => '?')})`;
        const newer: TableRows[] = [
          ['session_v2', `id ${among}`, ...ids],
          ['session_message', `session_id ${among}`, ...ids],
        ];
        const excerpt = await excerptOf(database, [
          ['session', `id ${among}`, ...ids],
          ['message', `session_id ${among}`, ...ids],
          ['part', `session_id ${among}`, ...ids],
          ...(family.some(({ isVersion2 }) => isVersion2) ? newer : []),
        ]);
        return [{ path, excerpt }];
      }),
  });

  const stamp = databaseStamp(path);
  const summary =
    cache.get(path, 'opencode', stamp) ??
    cache.set(path, 'opencode', stamp, await withRows((rows) => summarise(path, rows)));
  if (!summary) return null;
  const { owner, sessions, problem } = fields(summary);
  const listings = records(sessions).flatMap((session): Listing[] => {
    const description = toDescription(session);
    if (!description) return [];
    return [{ ...description, ...identity, path, stamp: () => String(session.stamp), ...contentOf(description.id) }];
  });
  return { owner: string(owner) ?? '', listings, problem: string(problem) };
}
