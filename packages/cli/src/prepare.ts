import * as core from '@vibe-replay/core';
import type { Listing } from '@vibe-replay/discovery';
import type { Disclosed } from '@vibe-replay/privacy';
import { choose, demoSession, isPath } from './choose.ts';
import { type SessionOptions, toFilters } from './commands/options.ts';
import { host } from './host.ts';
import { toSelection } from './selection.ts';
import { progress, UsageError, warn } from './terminal/terminal.ts';

/** False where a format that takes many sessions is to take all that pass the filters. */
export const namesSessions = (args: string[], { session, demo, commits }: SessionOptions): boolean =>
  args.length > 0 || session !== undefined || !!demo || commits !== undefined;

/** The sessions that a command's arguments and options name, each once. `chooseUnnamed` decides "latest" and none. */
export async function chooseAll(
  args: string[],
  options: SessionOptions,
  chooseUnnamed?: (wanted: 'latest' | undefined) => Promise<Listing[]>,
): Promise<Listing[]> {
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
    const isUnnamed = each === undefined || each === 'latest';
    const listings = isUnnamed && chooseUnnamed ? await chooseUnnamed(each) : await choose(each, filters, within);
    for (const listing of listings) chosen.set(`${listing.path} ${listing.id}`, listing);
  }
  return [...chosen.values()];
}

/** The prompt's library is loaded only for `--encrypt`. */
export const passphraseFor = async ({ encrypt }: SessionOptions): Promise<string | undefined> =>
  encrypt ? (await import('./terminal/passphrase.ts')).passphraseToLock() : undefined;

/** What the flags of a command that shares ask of `core`. */
export const toPrepareOptions = (options: SessionOptions): core.PrepareOptions => ({
  audience: options.redact === false ? 'owner' : 'others',
  literals: options.redact || [],
  selection: toSelection(options),
  title: options.title,
  withFiles: options.withFiles,
  progress,
  onWarning: warn,
});

export const loadAll = (listings: Listing[], options: SessionOptions): Promise<core.Loaded> =>
  core.loadAll(listings, host, toPrepareOptions(options));

export const prepare = (listings: Listing[], options: SessionOptions): Promise<Disclosed[]> =>
  core.prepare(listings, host, toPrepareOptions(options));
