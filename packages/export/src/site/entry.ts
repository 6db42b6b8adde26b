import {
  baseName,
  describeCost,
  type LatestCheck,
  leadingTests,
  oneLine,
  overviewOf,
  type Session,
  statsOf,
  verdictOf,
  withoutWorktree,
} from '@vibe-replay/model';
import { reviewOverviewOf } from '@vibe-replay/model/review';
import { sha256 } from '@vibe-replay/platform';
import type { DisclosedReview } from '@vibe-replay/privacy/review';
import { META, metaIn, opensReplay } from '@vibe-replay/replay-file';

/** What an index says of a session. */
export interface About {
  title: string;
  project: string | null;
  assistant: string;
  date: string | null;
  files: number;
  added: number;
  removed: number;
  tests: string | null;
  testsFailed: boolean;
  cost: string;
  /** How many tasks there are, and rows of Worth a look. An index from before they were counted has none. */
  tasks: number;
  attention: number;
}

export interface SiteEntry {
  file: string;
  /** Null for an encrypted replay. */
  about: About | null;
}

export const REPLAY_NAME = /^[0-9a-f]{20}\.html$/;

/** A hash is safe whatever the id holds and does not show it, so an encrypted replay can take its plain one's place. */
export const replayName = ({ source, id }: { source: string; id: string }): string =>
  `${sha256(`${source}\0${id}`).slice(0, 20)}.html`;

const testsInWords = (run: LatestCheck): string =>
  verdictOf(run).text + (run.editedAfter.count ? ', edited since' : '');

const projectOf = ({ project }: Session): string | null => project && oneLine(baseName(withoutWorktree(project)), 80);

function aboutOf(session: Session): About {
  const { changed, latestChecks, tasks, attention } = overviewOf(session);
  const tests = leadingTests(latestChecks);
  return {
    title: oneLine(session.title, 200) || 'Untitled session',
    project: projectOf(session),
    assistant: session.assistant,
    date: session.updatedAt ?? session.startedAt,
    files: changed.files,
    added: changed.added,
    removed: changed.removed,
    tests: tests && testsInWords(tests),
    testsFailed: tests?.verdict === 'failed',
    cost: describeCost(statsOf(session)),
    tasks: tasks.length,
    attention: attention.length,
  };
}

/** The session must be masked already. */
export const entryOf = (file: string, session: Session, encrypted: boolean): SiteEntry => ({
  file,
  about: encrypted ? null : aboutOf(session),
});

export function entryOfReview(file: string, { review, sessions }: DisclosedReview, encrypted: boolean): SiteEntry {
  if (encrypted) return { file, about: null };
  const { changed, latestChecks, cost, tasks, attention } = reviewOverviewOf(review, sessions);
  const tests = leadingTests(latestChecks);
  const about = {
    title: `Review: ${oneLine(review.title, 200)}`,
    project: sessions.map(projectOf).find(Boolean) ?? null,
    assistant: [...new Set(sessions.map(({ assistant }) => assistant))].join(', '),
    date: review.commits.at(-1)?.time ?? null,
    ...changed,
    tests: tests && testsInWords(tests),
    testsFailed: tests?.verdict === 'failed',
    cost,
    tasks: tasks.length,
    attention: attention.length,
  };
  return { file, about };
}

/** Why a file that starts with this text must not be replaced, if it must not. */
export function obstacleIn(text: string): string | null {
  if (!opensReplay(text)) return 'is not a replay';
  return metaIn(text, META.comments) === null ? null : 'holds comments';
}
