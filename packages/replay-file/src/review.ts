import { type Fields, fields, records, type Session } from '@vibe-replay/model';
import {
  type Conversation,
  conversationsOf,
  describeSize,
  describeTraced,
  type Review,
  type ReviewFile,
  type ReviewOverview,
  reviewOverviewOf,
  type Traced,
  tracedIn,
  withOriginsIn,
} from '@vibe-replay/model/review';
import { languageOfPath } from './languages.ts';
import type { Addition } from './write.ts';

/** A file without its diff. `rows` is one for each hunk and each of its lines, so a page can be laid out from this. */
export type FileEntry = Omit<ReviewFile, keyof ReviewParts['diff']> & { rows: number; traced: Traced };

/** A review is a replay whose manifest has this too, and whose viewer is the review's page. */
export interface ReviewEntry extends Omit<Review, 'files'> {
  files: FileEntry[];
  overview: ReviewOverview;
}

/** The gzipped JSON parts of a review, by kind. Each file has a `diff`, numbered by its place in `files`. */
export interface ReviewParts {
  diff: Pick<ReviewFile, 'hunks' | 'lines'>;
  conversations: Conversation[];
}

export const reviewPart = (kind: keyof ReviewParts, number = 0): string => `review/${kind}/${number}`;

function entryOf(file: ReviewFile): FileEntry {
  const { hunks, lines: _, ...rest } = file;
  const rows = hunks.reduce((sum, { diff }) => sum + 1 + diff.split('\n').length, 0);
  return { ...rest, rows, traced: tracedIn([file]) };
}

/** What a review adds to the replay of its sessions. A line whose step they lack is stored as from no known session. */
export function reviewAddition(whole: Review, sessions: Session[]): Addition {
  const review = withOriginsIn(whole, sessions);
  const overview = reviewOverviewOf(review, sessions);
  return {
    review: { ...review, files: review.files.map(entryOf), overview },
    summary: [
      `${review.range}: ${describeSize(review, overview)}`,
      describeTraced(overview.traced),
      ...review.commits.map(({ sha, subject }) => `${sha.slice(0, 7)} ${subject}`),
    ],
    values: [
      [reviewPart('conversations'), conversationsOf(review, sessions)],
      ...review.files.map(({ hunks, lines }, number): [string, unknown] => [
        reviewPart('diff', number),
        { hunks, lines },
      ]),
    ],
    languages: review.files.map(({ path, hunks }) => (hunks.length ? languageOfPath(path) : null)),
  };
}

/** A whole review from its entry in the manifest and its parts, unchecked. */
export async function assembleReview(entry: Fields, json: (name: string) => Promise<unknown>): Promise<unknown> {
  const { overview: _, ...review } = entry;
  const files = [];
  for (const [number, { rows, traced, ...file }] of records(entry.files).entries())
    files.push({ ...file, ...fields(await json(reviewPart('diff', number))) });
  return { ...review, files };
}
