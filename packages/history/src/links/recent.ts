import type { Listing } from '@vibe-replay/discovery';
import type { Library } from '../library.ts';
import { commitsAt } from './commit-log.ts';
import { type Link, Linker } from './linker.ts';
import type { Repository } from './repository.ts';

const MOST_COMMITS = 1000;
const BATCH = 50;

/** Not `--all`: assistants keep checkpoints under refs and branches of their own, which hold their very edits. */
const HISTORY = ['--exclude=entire/*', '--branches', '--exclude=*/entire/*', '--remotes', '--tags'];

/** A repository's linked commits, newest first, without guesses: all of them, one session's, or those of one file. */
export async function linkedCommits(
  library: Library,
  repository: Repository,
  { listing, isFile, limit }: { listing?: Listing; isFile?: (path: string) => boolean; limit: number },
): Promise<Link[]> {
  const linker = await Linker.open(library, repository);
  const startedAt = listing && (await library.facts('digest', [listing])).get(listing)?.startedAt;
  const since = startedAt ? [`--since=${startedAt.replace(/\.\d+/, '')}`] : [];
  const all = repository.lines([
    'rev-list',
    '--no-merges',
    ...since,
    ...(listing ? [] : [`--max-count=${MOST_COMMITS}`]),
    ...HISTORY,
    ...(repository.hashOf('HEAD') ? ['HEAD'] : []),
  ]);
  // A session's commits are among the first after it started, except those that were linked to it by name.
  const named = linker.manual.flatMap(
    ({ sessionId, commit }) => (sessionId === listing?.id && repository.hashOf(commit)) || [],
  );
  const hashes = [...new Set([...all.slice(-MOST_COMMITS), ...named])];
  const links: Link[] = [];
  for (let start = 0; start < hashes.length && links.length < limit; start += BATCH) {
    const commits = commitsAt(repository, hashes.slice(start, start + BATCH)).filter(
      ({ files }) => !isFile || files.some(({ path }) => isFile(`${repository.root}/${path}`)),
    );
    links.push(
      ...linker
        .linksOfAll(commits)
        .filter((link) => link.evidence !== 'guess' && (!listing || link.sessionId === listing.id)),
    );
  }
  return linker.explained(links.slice(0, limit));
}
