import { oneLine, SUBJECT_LENGTH } from '@vibe-replay/model';
import type { MadeCommit, Writes } from '../facts/writes.ts';
import type { Checkouts } from './checkouts.ts';
import { type Commit, commitsAt } from './commit-log.ts';
import type { Repository } from './repository.ts';

const SLACK_MS = 5000;
/** For a call whose end was not recorded. */
const LONGEST_CALL_MS = 10 * 60_000;

export interface Made {
  step: string;
  /** As git reported it then. */
  sha: string | null;
  confidence: number;
  reason: string;
}

const wasRunningAt = ({ time, durationMs }: MadeCommit, instant: number): boolean =>
  time !== null && instant >= time - SLACK_MS && instant <= time + (durationMs ?? LONGEST_CALL_MS) + SLACK_MS;

/** Whether a session made this commit, or the one that it was rebased or amended from. */
export function madeBy(writes: Writes, commit: Commit, repository: Repository, checkouts: Checkouts): Made | null {
  const subject = oneLine(commit.subject, SUBJECT_LENGTH);
  // The subject of a quiet commit is only the first line of its message, or the part before a quote.
  const hasSubject = (made: MadeCommit): boolean =>
    made.subject === subject || (!made.sha && made.subject.length > 10 && subject.startsWith(made.subject));
  const exact = writes.commits.find((made) => made.sha && commit.hash?.startsWith(made.sha) && hasSubject(made));
  if (exact) return { step: exact.step, sha: exact.sha, confidence: 0.95, reason: 'made this commit' };

  const wasRewrittenFrom = (sha: string): boolean => {
    const [old] = commitsAt(repository, [repository.hashOf(sha) ?? []].flat());
    if (!old || old.authorTime !== commit.authorTime || old.author !== commit.author) return false;
    const isShared = ({ path }: Commit['files'][number]): boolean => commit.files.some((file) => file.path === path);
    // An ancestor made in the same second is another commit.
    return (
      old.files.some(isShared) &&
      repository.ask(['merge-base', '--is-ancestor', old.hash ?? '', commit.hash ?? '']) === null
    );
  };
  for (const made of writes.commits.toReversed()) {
    const { sha, step } = made;
    const isOnTime = wasRunningAt(made, commit.authorTime) || (!sha && wasRunningAt(made, commit.commitTime));
    if (!isOnTime && !hasSubject(made)) continue;
    const isLikely = isOnTime && hasSubject(made) && checkouts.ranNear(writes);
    if (!sha && isLikely)
      return { step, sha, confidence: 0.85, reason: 'made a commit with this subject at this time' };
    if (sha && (repository.hashOf(sha) ? wasRewrittenFrom(sha) : isLikely))
      return { step, sha, confidence: 0.9, reason: `made this commit, as ${sha.slice(0, 7)} before it was rewritten` };
  }
  return null;
}
