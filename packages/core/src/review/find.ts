import { type Listing, openReview } from '@vibe-replay/discovery';
import type { Library } from '@vibe-replay/history';
import { type Trace, traceLines } from '@vibe-replay/history/links';
import { plural, UserError } from '@vibe-replay/model';
import {
  joinedRanges,
  type LineRange,
  REVIEW_VERSION,
  type Review,
  type Share,
  stepsBehind,
} from '@vibe-replay/model/review';
import type { Host } from '@vibe-replay/platform';
import { homeAsTilde } from '../choose/catalogue.ts';
import { addedLines, diffOf } from './diff.ts';
import { howToFetch, type Range } from './range.ts';

/** A review that is not yet masked, and where its sessions can be loaded. */
export interface FoundReview {
  review: Review;
  listings: Listing[];
  /** The files that it was read from, if it was not made afresh. */
  paths: string[];
}

const PLACES_NAMED = 6;

/** A merge by a code host has the pull request's title as its body. */
function titleOf({ name, commits }: Range): string {
  const last = commits.at(-1);
  if (last && commits.length === 1) return last.subject || name;
  if (!last?.isMerge || name.includes('..')) return name;
  return (/^Merge pull request/.test(last.subject) && last.body.split('\n')[0]) || last.subject || name;
}

function whereItLooked({ catalogue, listings, host }: Library): string {
  const places = [...catalogue.bySource, ...catalogue.roots].flatMap((found) => found.places);
  const paths = [
    ...new Set(places.toSorted((a, b) => b.sessions - a.sessions).map(({ path }) => homeAsTilde(path, host))),
  ];
  const more = paths.length > PLACES_NAMED ? ` and ${plural(paths.length - PLACES_NAMED, 'other place')}` : '';
  const found = listings.length ? plural(listings.length, 'session') : 'no session at all';
  return `No session is known to be behind these commits. Looked in ${paths.slice(0, PLACES_NAMED).join(', ')}${more}, and found ${found}.`;
}

/** Each session's share of a range, in the order of their first commits. */
function sharesOf({ commits }: Range, trace: Trace, paths: string[]): Map<Listing, Share> {
  const shares = new Map<Listing, Share>();
  for (const commit of commits) {
    for (const { session, steps } of trace.commits.get(commit.sha) ?? []) {
      const share = shares.get(session) ?? { steps: [], commits: [], paths };
      share.steps.push(...steps);
      share.commits.push(commit);
      shares.set(session, share);
    }
  }
  return shares;
}

function rangesOf(numbers: number[], path: string, trace: Trace): LineRange[] {
  return joinedRanges(
    numbers.map((number) => {
      const { commit = null, origin } = trace.files.get(path)?.get(number) ?? {};
      const { session, step = null, evidence = null } = origin ?? {};
      return { from: number, to: number, commit, sessionId: session?.id ?? null, step, evidence };
    }),
  );
}

/** Git's diff of a range with the origin of each added line, and the sessions behind it, each confined to that work. */
export async function findReview(range: Range, library: Library): Promise<FoundReview> {
  const { repository, name, base, head, commits } = range;
  const files = diffOf(range);
  const added = new Map(files.filter((file) => file.added).map((file) => [file.path, addedLines(file)]));
  const request = { head, base, commits: commits.map(({ sha }) => sha), files: added };
  const trace = await traceLines(library, repository, request);
  const paths = files.flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : path));
  const shares = sharesOf(range, trace, paths);
  const review: Review = {
    version: REVIEW_VERSION,
    title: titleOf(range),
    range: name,
    base,
    head,
    commits: commits.map((commit) => ({
      ...commit,
      sessionIds: (trace.commits.get(commit.sha) ?? []).map(({ session }) => session.id),
    })),
    files: files.map((file) => ({ ...file, lines: rangesOf(added.get(file.path) ?? [], file.path, trace) })),
    notes: [
      ...(shares.size ? [] : [whereItLooked(library)]),
      ...(trace.lacksContents
        ? [`This partial clone lacks the contents of some commits, so their lines are not traced. ${howToFetch(range)}`]
        : []),
    ],
    masked: null,
  };
  const listings = [...shares].map(
    ([listing, share]): Listing => ({ ...listing, scope: (session) => stepsBehind(session, share) }),
  );
  return { review, listings, paths: [] };
}

/** Reads copies of one review. The diff is the first one's, and the sessions will have the comments of all. */
export async function readReview([first, ...others]: [string, ...string[]], host: Host): Promise<FoundReview> {
  const { review, listings } = await openReview(first, host);
  for (const path of others) {
    const copy = await openReview(path, host);
    if (copy.review.head !== review.head || copy.review.base !== review.base)
      throw new UserError(`${first} and ${path} review different commits, so they cannot be merged.`);
    listings.push(...copy.listings);
  }
  return { review, listings, paths: [first, ...others] };
}
