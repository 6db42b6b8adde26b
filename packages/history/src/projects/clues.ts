import { actionsIn, commitsReportedBy, liveEvents, plainText, type Session } from '@vibe-replay/model';
import { remoteKey, subjectKey } from './keys.ts';

export interface KnownCommit {
  sha: string | null;
  /** From `subjectKey`. A short hash alone can match by chance. Null beside a whole hash. */
  subject: number | null;
  /** When the command that made it began, in epoch milliseconds. */
  time: number | null;
}

/** What a session's record says of the repository that it ran in. It holds none of the session's words. */
export interface Clues {
  /** The `origin` that git printed, from `remoteKey`. */
  remote: string | null;
  /** Commits made in its folder or below it. */
  made: KnownCommit[];
  madeElsewhere: KnownCommit[];
  /** Commits that were checked out in its folder. */
  startedFrom: KnownCommit[];
  /** Whether the assistant itself saw a repository in its folder. */
  isCheckout: boolean;
}

const MOST_COMMITS = 20;

const GIT_KINDS = ['git', 'commit', 'merge', 'uncommit', 'push'];
const EXCHANGED_WITH = /^(?:To|From) (\S+)$/m;
const LISTED_ORIGIN = /^origin\t(\S+) \(fetch\)$/m;
const LOGGED = /^(?:commit ([0-9a-f]{40})\b|([0-9a-f]{7,40}) (?:\(HEAD[^)]*\) )?(.+))/m;

export function cluesOf({ events, branch, startCommit }: Session): Clues {
  let remote: string | null = null;
  const made: KnownCommit[] = [];
  const madeElsewhere: KnownCommit[] = [];
  const startedFrom: KnownCommit[] = startCommit ? [{ sha: startCommit, subject: null, time: null }] : [];
  for (const call of liveEvents(events)) {
    const actions = actionsIn(call);
    if (call.type !== 'tool' || !actions.some(({ kind }) => GIT_KINDS.includes(kind))) continue;
    const isElsewhere = actions.some(({ elsewhere }) => elsewhere);
    const shown = actions.map(({ shows }) => shows);
    const time = Date.parse(call.time ?? '') || null;
    for (const { sha, subject } of commitsReportedBy(call))
      (isElsewhere ? madeElsewhere : made).push({ sha, subject: subjectKey(subject), time });
    if (isElsewhere) continue;
    const output = plainText(call.output ?? '');
    if (shown.includes('remotes')) remote ??= remoteKey(LISTED_ORIGIN.exec(output)?.[1]);
    if (shown.includes('origin')) remote ??= remoteKey(EXCHANGED_WITH.exec(output)?.[1]);
    // Only the newest of a log counts: a project that began as a copy of another shares its older commits.
    const [, whole, short, subject = ''] = (shown.includes('log') && LOGGED.exec(output)) || [];
    if (whole) startedFrom.push({ sha: whole, subject: null, time: null });
    if (short) startedFrom.push({ sha: short, subject: subjectKey(subject), time: null });
  }
  return {
    remote,
    made: made.slice(-MOST_COMMITS),
    madeElsewhere: madeElsewhere.slice(-MOST_COMMITS),
    startedFrom: startedFrom.slice(0, MOST_COMMITS),
    // Outside a repository, Claude Code records the branch as HEAD.
    isCheckout: !!startCommit || (!!branch && branch !== 'HEAD'),
  };
}
