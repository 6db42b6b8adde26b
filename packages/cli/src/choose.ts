import { join } from 'node:path';
import { type Chooser, choose, isPath } from '@vibe-replay/core/choose';
import type { FoundReview } from '@vibe-replay/core/review';
import { isReviewFile, type Listing, openFile } from '@vibe-replay/discovery';
import { UsageError } from '@vibe-replay/model';
import { type SessionOptions, toFilters } from './commands/options.ts';
import { ASSETS, host } from './host.ts';
import { checkEarly } from './prepare.ts';
import { warnOfFailures } from './terminal/listing-text.ts';
import { isInteractive, progress, say } from './terminal/terminal.ts';

const pick = async (listings: Listing[]): Promise<Listing> => (await import('./terminal/picker.ts')).pick(listings);

/** How `core` tells and asks the user of this terminal while it chooses sessions. */
export const chooser: Chooser = {
  host,
  progress,
  onSearched: warnOfFailures,
  onNotice: say,
  pick: isInteractive() ? pick : undefined,
};

export const demoSession = (): Promise<Listing[]> => openFile(join(ASSETS, 'demo.jsonl'), host);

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

  if (options.demo && wanted.length) throw new UsageError('Give either SESSION or --demo, not both.');
  checkEarly(options);
  const filters = await toFilters(options, host);
  if (options.demo) return demoSession();
  if (options.commits !== undefined) {
    if (wanted.length) throw new UsageError('Give either SESSION or --commits, not both.');
    const { sessionsBehind } = await import('@vibe-replay/core/commits');
    const { openLibrary } = await import('./library.ts');
    return sessionsBehind(chooser, options.commits, () => openLibrary(options));
  }
  const chosen = new Map<string, Listing>();
  for (const each of wanted.length ? wanted : [undefined]) {
    const isUnnamed = each === undefined || each === 'latest';
    const listings =
      isUnnamed && chooseUnnamed ? await chooseUnnamed(each) : await choose(chooser, each, filters, within);
    for (const listing of listings) chosen.set(`${listing.path} ${listing.id}`, listing);
  }
  return [...chosen.values()];
}

/** The review that a command's arguments name, if they are copies of one. With `--session`, only that session is meant. */
export async function reviewNamedBy(
  args: string[],
  { session, demo, commits }: SessionOptions,
): Promise<FoundReview | null> {
  const [first, ...others] = args.filter(isReviewFile);
  if (first === undefined || session !== undefined || demo || commits !== undefined) return null;
  if (others.length + 1 < args.length)
    throw new UsageError(`${first} is a review. Give it alone, or with other copies of it.`);
  return (await import('@vibe-replay/core/review')).readReview([first, ...others], host);
}
