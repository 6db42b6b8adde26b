import { causeOf, type Listing, readConfig } from '@vibe-replay/discovery';
import {
  fields,
  mergeComments,
  plural,
  priceUsage,
  type Session,
  titleOf,
  UserError,
  withoutBases,
} from '@vibe-replay/model';
import { type OwnRules, redact, select } from '@vibe-replay/privacy';
import { choose, demoSession, isPath } from './choose.ts';
import { host } from './host.ts';
import { type SessionOptions, toFilters } from './options.ts';
import { toSelection } from './selection.ts';
import { progress, UsageError, warn } from './terminal.ts';

/** False where a format that takes many sessions is to take all that pass the filters. */
export const namesSessions = (args: string[], { session, demo, commits }: SessionOptions): boolean =>
  args.length > 0 || session !== undefined || !!demo || commits !== undefined;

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
  // Checked before the picker or any long read.
  toSelection(options);
  const filters = await toFilters(options, host);
  if (options.demo) return demoSession();
  if (options.commits !== undefined) {
    if (wanted.length) throw new UsageError('Give either SESSION or --commits, not both.');
    return (await import('./commit-sessions.ts')).sessionsBehind(options.commits, options);
  }
  const chosen = new Map<string, Listing>();
  for (const each of wanted.length ? wanted : [undefined]) {
    for (const listing of await choose(each, filters, within)) chosen.set(`${listing.path} ${listing.id}`, listing);
  }
  return [...chosen.values()];
}

/** The prompt's library is loaded only for `--encrypt`. */
export const passphraseFor = async ({ encrypt }: SessionOptions): Promise<string | undefined> =>
  encrypt ? (await import('./passphrase.ts')).passphraseToLock() : undefined;

export async function load(listing: Listing): Promise<Session> {
  try {
    return await listing.load(progress);
  } catch (error) {
    throw fields(error).syscall ? new UserError(`Cannot read ${listing.path}: ${causeOf(error)}.`) : error;
  }
}

/** Sessions as they are before masking, with what masking needs. */
export interface Loaded {
  sessions: Session[];
  /** Text that is not shared, but whose secrets are masked too. */
  context: string[];
  rules: OwnRules;
}

/** Loads and prices sessions. Copies of one session become one, with the comments of all. */
export async function loadAll(listings: Listing[], options: SessionOptions): Promise<Loaded> {
  const { prices, redact: rules } = await readConfig(host);
  const sessions: Session[] = [];
  const context: string[] = [];
  for (const listing of listings) {
    const session = await load(listing);
    const first = sessions.find(({ id, source }) => id === session.id && source === session.source);
    if (first) {
      const { comments, homeless } = mergeComments(first, session.comments);
      first.comments = comments;
      if (homeless) warn(`${plural(homeless, 'comment')} in ${listing.path} left out: the first copy lacks the step.`);
      continue;
    }
    const title = (sessions.length === 0 && options.title) || session.title;
    const changes = options.withFiles ? session.changes : withoutBases(session.changes);
    // A hunk can show part of a key that only the whole file reveals as one.
    for (const [index, change] of changes.entries())
      if (!change.versions) context.push(session.changes[index]?.versions?.[0]?.splice.text ?? '');
    sessions.push({ ...session, title, changes, usage: priceUsage(session.usage, prices) });
  }
  return { sessions, context, rules: { ...rules, literals: [...rules.literals, ...(options.redact || [])] } };
}

/** The chosen part of each session, with its title. */
export function selectAll(sessions: Session[], options: SessionOptions): Session[] {
  const selection = toSelection(options);
  return sessions.map((session, index) => {
    const chosen = select(session, selection);
    return { ...chosen, title: index === 0 && options.title ? session.title : titleOf(chosen) };
  });
}

/** What every format is written from. Masking comes first, so that a step left out still gives its secrets away. */
export function maskAndSelect({ sessions, context, rules }: Loaded, options: SessionOptions): Session[] {
  if (options.redact === false) return selectAll(sessions, options);
  progress.start('Masking secrets', 0);
  return selectAll(redact(sessions, context, rules), options);
}

export const prepare = async (listings: Listing[], options: SessionOptions): Promise<Session[]> =>
  maskAndSelect(await loadAll(listings, options), options);
