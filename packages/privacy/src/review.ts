import { type FileChange, type Session, SessionBuilder } from '@vibe-replay/model';
import { type Review, type ReviewFile, withOriginsIn } from '@vibe-replay/model/review';
import { type Disclosed, disclose, type Policy, REVIEW_SOURCE } from './policy.ts';
import { MASKS } from './rules/finding.ts';

/** A review that has been through `discloseReview`, with its sessions. Its exporters take nothing else. */
export interface DisclosedReview {
  review: Review;
  sessions: Disclosed[];
}

/** Rewrites a review's texts outside its title, paths and hunks, always in the same order. */
function withTexts(review: Review, rewrite: (text: string) => string): Review {
  return {
    ...review,
    range: rewrite(review.range),
    notes: review.notes.map((note) => rewrite(note)),
    commits: review.commits.map((commit) => ({
      ...commit,
      subject: rewrite(commit.subject),
      body: rewrite(commit.body),
      author: rewrite(commit.author),
    })),
    files: review.files.map((file) => ({ ...file, oldPath: file.oldPath && rewrite(file.oldPath) })),
  };
}

const changeOf = ({ path, added, removed, hunks }: ReviewFile): FileChange => ({
  path,
  status: 'modified',
  basis: 'net',
  added,
  removed,
  steps: [],
  removedAt: null,
  changedOutside: false,
  unconfirmed: false,
  masked: false,
  trimmed: false,
  hunks: hunks.map((hunk) => ({ ...hunk, steps: [] })),
  versions: null,
});

/** A review's texts in the shape of a session without steps, since that is what masking and scanning read. */
export function reviewAsSession(review: Review): Session {
  const texts: string[] = [];
  withTexts(review, (text) => {
    texts.push(text);
    return text;
  });
  const header = { id: review.head, source: REVIEW_SOURCE, assistant: '', title: review.title };
  const empty = new SessionBuilder().finish(header, []);
  return { ...empty, title: review.title, models: texts, changes: review.files.map(changeOf), masked: review.masked };
}

/**
 * A mask can take in a line's sign, or several lines. This gives the masked diff the lines and signs of the original
 * again, so that every line keeps its number. It takes no other text from the original.
 */
function realigned(original: string, masked: string): string {
  if (original === masked) return masked;
  const before = original.split('\n');
  const after = masked.split('\n');
  let next = 0;
  return before
    .map((line, index) => {
      const sign = line.slice(0, 1);
      const isShort = before.length - index > after.length - next;
      const isSwallowed = isShort && after[next] !== line && !after[next]?.includes('[masked:');
      const shown = isSwallowed ? MASKS.secret : (after[next++] ?? MASKS.secret);
      return sign + shown.replace(/^[ +\\-]/, '');
    })
    .join('\n');
}

/** The review with the texts of `masked`, which is what `reviewAsSession` gave, after masking. */
export function reviewFromSession(review: Review, masked: Session): Review {
  let next = 0;
  const { files, ...rest } = withTexts(review, () => masked.models[next++] ?? '');
  return {
    ...rest,
    title: masked.title,
    masked: masked.masked,
    files: files.map((file, index) => {
      const change = masked.changes[index];
      const hunks = file.hunks.map((hunk, at) => ({
        ...hunk,
        diff: realigned(hunk.diff, change?.hunks[at]?.diff ?? ''),
      }));
      return { ...file, path: change?.path ?? '', hunks };
    }),
  };
}

/** As `disclose`. The diff and the sessions are masked together, so what one gives away is masked in the other. */
export function discloseReview(review: Review, sessions: Session[], policy: Policy): DisclosedReview {
  const [texts, ...shared] = disclose([reviewAsSession(review), ...sessions], policy);
  return { review: withOriginsIn(reviewFromSession(review, texts as Session), shared), sessions: shared };
}
