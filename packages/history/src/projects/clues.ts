import {
  commitsReportedBy,
  isInside,
  liveEvents,
  oneLine,
  plainText,
  remoteParts,
  type Session,
  type ToolOf,
} from '@vibe-replay/model';
import { hashOf } from '../hash.ts';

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
const SUBJECT_LENGTH = 60;

const CHANGE_OF_FOLDER = /\b(?:cd|pushd|Set-Location|git -C)\s+(?:"([^"]*)"|'([^']*)'|((?:\\ |[^\s;&|)])+))/g;
/** A push, pull or fetch that names no remote, or names `origin`. */
const WITH_ORIGIN = /\bgit (?:push|pull|fetch)(?: -\S+)*(?: origin\b| *(?:$|[;&|)]|2>))/m;
const EXCHANGED_WITH = /^(?:To|From) (\S+)$/m;
const LISTED_ORIGIN = /^origin\t(\S+) \(fetch\)$/m;
/** A log of the commits that are checked out, and not of a named branch. */
const OWN_LOG = /\bgit log(?: --oneline| --stat| -n ?\d+| -\d+| HEAD)* *(?:$|[;&|)]|2>)/m;
const LOGGED = /^(?:commit ([0-9a-f]{40})\b|([0-9a-f]{7,40}) (?:\(HEAD[^)]*\) )?(.+))/m;

export const subjectKey = (subject: string): number => hashOf(oneLine(subject, SUBJECT_LENGTH));

/** A remote in one spelling, whether it is reached by ssh or https. Null for a path or a machine's name. */
export function remoteKey(url: string | null | undefined): string | null {
  const { host, path } = remoteParts(url ?? '');
  return /^[\w.-]+$/.test(host) && path.length ? [host, ...path].join('/').toLowerCase() : null;
}

/** Whether a command may have asked git about some other folder than the session's. */
function mayLeave({ command, input }: ToolOf<'shell'>, project: string): boolean {
  const folders = [...command.matchAll(CHANGE_OF_FOLDER)].map(
    ([, double, single, bare = '']) => double ?? single ?? bare.replaceAll('\\ ', ' '),
  );
  if (typeof input.workdir === 'string') folders.push(input.workdir);
  const isOutside = (folder: string): boolean =>
    /\.\.|\$/.test(folder) || (/^(?:[\\/~-]|[A-Za-z]:)/.test(folder) && !isInside(folder, project));
  return /\b(?:git|repo) clone\b/.test(command) || folders.some(isOutside);
}

export function cluesOf({ events, project, branch, startCommit }: Session): Clues {
  let remote: string | null = null;
  const made: KnownCommit[] = [];
  const madeElsewhere: KnownCommit[] = [];
  const startedFrom: KnownCommit[] = startCommit ? [{ sha: startCommit, subject: null, time: null }] : [];
  for (const call of liveEvents(events)) {
    if (call.type !== 'tool' || call.kind !== 'shell' || !call.command.includes('git')) continue;
    const isElsewhere = mayLeave(call, project ?? '');
    const time = Date.parse(call.time ?? '') || null;
    for (const { sha, subject } of commitsReportedBy(call))
      (isElsewhere ? madeElsewhere : made).push({ sha, subject: subjectKey(subject), time });
    if (isElsewhere) continue;
    const output = plainText(call.output ?? '');
    if (/\bgit remote\b/.test(call.command)) remote ??= remoteKey(LISTED_ORIGIN.exec(output)?.[1]);
    if (WITH_ORIGIN.test(call.command)) remote ??= remoteKey(EXCHANGED_WITH.exec(output)?.[1]);
    // Only the newest of a log counts: a project that began as a copy of another shares its older commits.
    const [, whole, short, subject = ''] = (OWN_LOG.test(call.command) && LOGGED.exec(output)) || [];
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
