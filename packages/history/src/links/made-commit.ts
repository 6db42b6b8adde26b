import type { Listing } from '@vibe-replay/discovery';
import { grouped, oneLine, SUBJECT_LENGTH } from '@vibe-replay/model';
import type { MadeCommit, Writes } from '../facts/writes.ts';
import type { Checkouts } from './checkouts.ts';
import { type Commit, commitsAt } from './commit-log.ts';
import type { Repository } from './repository.ts';

const SLACK_MS = 5000;
/** For a call whose end was not recorded. */
const LONGEST_CALL_MS = 10 * 60_000;

interface Made {
  listing: Listing;
  step: string;
  /** As git reported it then. */
  sha: string | null;
  confidence: number;
  reason: string;
}

type Original = Pick<Commit, 'author' | 'authorTime' | 'subject'> & { hash: string };

const wasRunningAt = ({ time, durationMs }: MadeCommit, instant: number): boolean =>
  time !== null && instant >= time - SLACK_MS && instant <= time + (durationMs ?? LONGEST_CALL_MS) + SLACK_MS;

/** Which sessions made a commit, or the one that it was rebased or amended from. */
export class Makers {
  private readonly known = new Map<string, Made[]>();
  private originals: Map<string, Original[]> | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly checkouts: Checkouts,
    private readonly sessions: Map<Listing, Writes>,
  ) {}

  /** Several, where one session amended or rebased another's commit. */
  of(commit: Commit): Made[] {
    if (!commit.hash) return [];
    const known = this.known.get(commit.hash);
    if (known) return known;
    const subject = oneLine(commit.subject, SUBJECT_LENGTH);
    const all = [...this.sessions].flatMap(([listing, writes]) => {
      const made = writes.commits.length ? this.madeBy(writes, commit, subject) : null;
      return made ? [{ ...made, listing }] : [];
    });
    // A fork repeats its original's commits, and a hash settles what a subject only suggests.
    const makers = all.filter(
      (made) => made === all.find(({ sha }) => sha === made.sha) && (made.sha || all.every(({ sha }) => !sha)),
    );
    this.known.set(commit.hash, makers);
    return makers;
  }

  /** A commit that a session reported, if the repository still has it. Git is asked about all of them at once. */
  private originalOf(sha: string): Original | undefined {
    if (!this.originals) {
      const reported = [...this.sessions.values()].flatMap(({ commits }) => commits.flatMap((made) => made.sha ?? []));
      const present = this.repository
        .ask(['cat-file', '--batch-check'], reported.join('\n'))
        ?.match(/^\w+(?= commit )/gm);
      const args = ['log', '--no-walk', '--stdin', '--format=%H %at %an <%ae>%x00%s'];
      const log = (present && this.repository.ask(args, present.join('\n'))) ?? '';
      const all = [...log.matchAll(/^(\w+) (\d+) (.*)\0(.*)/gm)].map(
        ([, hash = '', seconds, author = '', subject = '']) => ({
          hash,
          authorTime: Number(seconds) * 1000,
          author,
          subject,
        }),
      );
      this.originals = grouped(all, ({ hash }) => hash.slice(0, 7));
    }
    return this.originals.get(sha.slice(0, 7))?.find(({ hash }) => hash.startsWith(sha));
  }

  private wasRewritten(old: Original, commit: Commit): boolean {
    if (old.authorTime !== commit.authorTime || old.author !== commit.author) return false;
    if (old.subject === commit.subject) return true;
    const paths = new Set(commit.files.map(({ path }) => path));
    // An ancestor made in the same second is another commit.
    return (
      commitsAt(this.repository, [old.hash]).some(({ files }) => files.some(({ path }) => paths.has(path))) &&
      this.repository.ask(['merge-base', '--is-ancestor', old.hash, commit.hash ?? '']) === null
    );
  }

  private madeBy(writes: Writes, commit: Commit, subject: string): Omit<Made, 'listing'> | null {
    // The subject of a quiet commit is only the first line of its message, or the part before a quote.
    const hasSubject = (made: MadeCommit): boolean =>
      made.subject === subject || (!made.sha && made.subject.length > 10 && subject.startsWith(made.subject));
    const exact = writes.commits.find((made) => made.sha && commit.hash?.startsWith(made.sha) && hasSubject(made));
    if (exact) return { step: exact.step, sha: exact.sha, confidence: 0.95, reason: 'made this commit' };

    for (const made of writes.commits.toReversed()) {
      const { sha, step } = made;
      const isOnTime = wasRunningAt(made, commit.authorTime) || (!sha && wasRunningAt(made, commit.commitTime));
      if (!isOnTime && !hasSubject(made)) continue;
      const isLikely = isOnTime && hasSubject(made) && this.checkouts.ranNear(writes);
      if (!sha && isLikely)
        return { step, sha, confidence: 0.85, reason: 'made a commit with this subject at this time' };
      const old = sha && this.originalOf(sha);
      if (sha && (old ? this.wasRewritten(old, commit) : isLikely))
        return {
          step,
          sha,
          confidence: 0.9,
          reason: `made this commit, as ${sha.slice(0, 7)} before it was rewritten`,
        };
    }
    return null;
  }
}
