import { causeOf, type Listing, readConfig } from '@vibe-replay/discovery';
import { fields, priceUsage, type Session, titleOf, UserError, withoutBases } from '@vibe-replay/model';
import { redact } from '@vibe-replay/privacy';
import { choose, demoSession, isPath } from './choose.ts';
import { host } from './host.ts';
import { type SessionOptions, toFilters } from './options.ts';
import { progress, UsageError } from './terminal.ts';

/** The sessions that a command's arguments and options name, each once. */
export async function chooseAll(args: string[], options: SessionOptions): Promise<Listing[]> {
  const { session } = options;
  const within = session && !isPath(session) && args.length === 1 && args.every(isPath) ? session : undefined;
  if (session !== undefined && args.length && !within) {
    throw new UsageError('Give SESSION once. Beside a file, --session names one of the sessions in it.');
  }
  const wanted = session === undefined || within ? args : [session];
  if (wanted.includes('')) throw new UsageError('SESSION is empty. Give an id, "latest" or a path.');
  if (options.output === '') throw new UsageError('The path after -o is empty.');
  if (options.demo && wanted.length) throw new UsageError('Give either SESSION or --demo, not both.');
  const filters = await toFilters(options, host);
  if (options.demo) return demoSession();
  const chosen = new Map<string, Listing>();
  for (const each of wanted.length ? wanted : [undefined]) {
    for (const listing of await choose(each, filters, within)) chosen.set(`${listing.path} ${listing.id}`, listing);
  }
  return [...chosen.values()];
}

export async function load(listing: Listing): Promise<Session> {
  try {
    return await listing.load(progress);
  } catch (error) {
    throw fields(error).syscall ? new UserError(`Cannot read ${listing.path}: ${causeOf(error)}.`) : error;
  }
}

/** Loads, prices, redacts and titles sessions: what every format is written from. */
export async function prepare(listings: Listing[], options: SessionOptions): Promise<Session[]> {
  const { prices } = await readConfig(host);
  let sessions: Session[] = [];
  const context: string[] = [];
  for (const listing of listings) {
    const session = await load(listing);
    const title = (sessions.length === 0 && options.title) || session.title;
    const changes = options.withFiles ? session.changes : withoutBases(session.changes);
    // A hunk can show part of a key that only the whole file reveals as one.
    for (const [index, change] of changes.entries())
      if (!change.versions) context.push(session.changes[index]?.versions?.[0]?.splice.text ?? '');
    sessions.push({ ...session, title, changes, usage: priceUsage(session.usage, prices) });
  }
  if (options.redact) {
    progress.start('Masking secrets', 0);
    sessions = redact(sessions, context);
  }
  return sessions.map((session) => ({ ...session, title: titleOf(session) }));
}
