import { actionsIn, type ShellCall, shellCallOf } from '../checks/shell-call.ts';
import type { ShellAction } from '../session/actions.ts';
import type { SessionEvent } from '../session/types.ts';
import { agree } from '../session/unknown.ts';
import { oneLine } from '../text/text.ts';

export interface Commit {
  step: string;
  /** Null where git's report was not recorded, or was silenced. */
  sha: string | null;
  subject: string;
  amends: boolean;
  /** A rebase made it again, so its subject names older work, and maybe another's. */
  isRebased?: true;
  /** The record has no result of its call, as when it ends there. */
  isUnconfirmed?: true;
}

/** A commit, and where it was made. */
type Placed = Commit & { folder: string | null; branch: string | null };
type Committing = ShellAction & { kind: 'commit' | 'merge' };

export const SUBJECT_LENGTH = 120;

/** Git's own report of a commit: `[main 1a2b3c4] Subject`. A masked branch has brackets of its own. */
const REPORT = /^\[(?:(\S{1,200}|[^\]\n]{1,200}?) (?:\(root-commit\) )?)?([0-9a-f]{7,40})\] (.*)/gm;
/** A line of `git log --oneline`, or what a checkout prints. */
const LOG_LINE = /^(?:\* |HEAD is now at )?([0-9a-f]{7,40}) (?:\((?:HEAD|tag:|origin\/)[^)\n]*\) )?(.+)/gm;
const DETACHED = 'detached HEAD';
const REBASING = /^(?:Rebasing \(|Successfully rebased)/m;
const NOTHING_TO_COMMIT = /nothing (?:added )?to commit|no changes added/;
const REFUSED = /^(?:fatal|error): (?!failed to push)|\.Failed$|^Aborting commit|^The following paths are ignored/m;
/** A wrapper around git can print these and still succeed. */
const HOOK_REFUSED = /^husky - (?:pre-commit|commit-msg) .*(?:failed|exited)|^FAILED: git commit/m;

const isCommitting = (action: ShellAction): action is Committing => action.kind === 'commit' || action.kind === 'merge';

/** Whether a commit for which git printed no report was made. With no recorded outcome, it is taken as made. */
function wasMadeQuietly(action: Committing, { status, output, wasStopped }: ShellCall): boolean {
  if (action.kind === 'merge') return !!action.subject && /^Merge made by/m.test(output ?? '');
  if (action.conditional || wasStopped || HOOK_REFUSED.test(output ?? '')) return false;
  if (status === 'failed') return !!action.decides && /^error: failed to push/m.test(output ?? '');
  return (status === 'ok' && !!action.decides) || !(NOTHING_TO_COMMIT.test(output ?? '') || REFUSED.test(output ?? ''));
}

/** `lastSubject` is that of the commit before, which an amend keeps unless it gives another. */
function commitsIn(call: ShellCall, lastSubject: string): Placed[] {
  const actions = call.actions
    .filter(isCommitting)
    .map((action) =>
      action.kind === 'commit' && action.amends && !action.subject ? { ...action, subject: lastSubject } : action,
    );
  // A script can commit too, but a file that is printed can hold an old report.
  if (!actions.length && call.actions.some(({ kind }) => kind === 'print')) return [];
  const output = call.output ?? '';
  const reports = [...output.matchAll(REPORT)];
  const isAbout = (line: RegExpMatchArray, { subject }: Committing): boolean =>
    oneLine(line.at(-1) ?? '', SUBJECT_LENGTH) === oneLine(subject, SUBJECT_LENGTH);
  const unclaimed = reports.filter((report) => !actions.some((action) => isAbout(report, action)));
  const placed = (action?: Committing, report?: RegExpMatchArray, sha = report?.[2]): Placed => ({
    step: call.step,
    sha: sha ?? null,
    subject: oneLine(report?.[3] ?? action?.subject ?? '', SUBJECT_LENGTH),
    amends: action?.kind === 'commit' && action.amends,
    ...(report?.[1] === DETACHED && REBASING.test(output) && { isRebased: true as const }),
    ...(call.output === null && call.status === 'unknown' && { isUnconfirmed: true as const }),
    folder: action?.folder ?? null,
    branch: report?.[1] ?? null,
  });
  const made = actions.flatMap((action) => {
    const report = reports.find((each) => isAbout(each, action)) ?? unclaimed.shift();
    if (report) return placed(action, reports.splice(reports.indexOf(report), 1)[0]);
    const logged = [...output.matchAll(LOG_LINE)].find((line) => isAbout(line, action));
    return logged || wasMadeQuietly(action, call) ? placed(action, undefined, logged?.[1]) : [];
  });
  return [...made, ...reports.map((report) => placed(undefined, report))];
}

function placedCommitsOf(event: SessionEvent, lastSubject = ''): Placed[] {
  const mayCommit = actionsIn(event).some((action) => isCommitting(action) || action.kind === 'unknown');
  const call = mayCommit && shellCallOf(event);
  return call ? commitsIn(call, lastSubject) : [];
}

const withoutPlace = ({ folder: _, branch: __, ...commit }: Placed): Commit => commit;

/** Every commit that a shell call or the user's own command made. A hash that only `git log` or `cat` showed is not one. */
export const commitsReportedBy = (event: SessionEvent): Commit[] => placedCommitsOf(event).map(withoutPlace);

/** The last commit that a call made. */
export const commitOf = (event: SessionEvent): Commit | null => commitsReportedBy(event).at(-1) ?? null;

/** Whether a call failed in committing, as when a hook refuses. Having nothing to commit is no failure. */
export function failedToCommit(event: SessionEvent): boolean {
  const [first] = actionsIn(event).filter(({ decides }) => decides);
  const call = first?.kind === 'commit' ? shellCallOf(event) : null;
  if (!call || commitOf(event) || NOTHING_TO_COMMIT.test(call.output ?? '')) return false;
  if (HOOK_REFUSED.test(call.output ?? '')) return true;
  if (call.status !== 'failed') return false;
  return call.actions.filter(({ decides }) => decides).length === 1 || REFUSED.test(call.output ?? '');
}

export const isPush = (event: SessionEvent): boolean =>
  actionsIn(event).some(({ kind }) => kind === 'push') && shellCallOf(event) !== null;

/** How many of these commits a reset to `target` leaves. A branch is taken for the one that they started from. */
function keptAfterReset(commits: Placed[], target: string): number {
  const [, start = target, count, signs = ''] = /^(\w+)(?:~(\d+)|([~^]+))$/.exec(target) ?? [];
  const back = Number(count ?? signs.length);
  if (start === 'HEAD') return Math.max(0, commits.length - back);
  const named = commits.findLastIndex(({ sha }) => !!sha && (sha.startsWith(start) || start.startsWith(sha)));
  if (named >= 0) return Math.max(0, named + 1 - back);
  if (/HEAD@|HEAD$|[~^]/.test(target) && !target.includes('merge-base')) return commits.length;
  const branch = commits.at(-1)?.branch;
  return 1 + commits.findLastIndex((commit) => commit.branch !== branch);
}

/** The earlier commit that this one makes again. A rebase does so with no branch checked out. */
function replacedBy(commit: Placed, earlier: Placed[]): Placed | undefined {
  const last = earlier.at(-1);
  if (commit.amends && last && agree(last.folder, commit.folder))
    return last.branch === DETACHED || agree(last.branch, commit.branch) ? last : undefined;
  return commit.branch === DETACHED ? earlier.findLast(({ subject }) => subject === commit.subject) : undefined;
}

/** The commits that can be in the repository: an amend, a rebase or a reset takes one back, unless it was pushed. */
export function commitsOf(events: SessionEvent[]): Commit[] {
  let commits: Placed[] = [];
  let pushed = 0;
  /** Pushed commits that were made again or reset, which stand until a push is forced. */
  const outdated = new Set<Placed>();
  for (const event of events) {
    const first = actionsIn(event).find((action) => action.kind === 'uncommit' || isCommitting(action));
    if (first?.kind === 'uncommit' && !first.conditional && shellCallOf(event)?.status === 'ok') {
      const isHere = agree(commits.at(-1)?.folder ?? null, first.folder);
      const kept = isHere ? keptAfterReset(commits, first.target) : commits.length;
      for (const commit of commits.slice(kept, pushed)) outdated.add(commit);
      commits.splice(Math.max(pushed, kept));
    }
    for (const commit of placedCommitsOf(event, commits.at(-1)?.subject)) {
      if (commit.sha && commits.some(({ sha }) => sha === commit.sha)) continue;
      const replaced = replacedBy(commit, commits);
      if (replaced && commits.indexOf(replaced) < pushed) outdated.add(replaced);
      else commits = commits.filter((each) => each !== replaced);
      commits.push(commit);
    }
    if (!isPush(event)) continue;
    const isForced = actionsIn(event).some(({ kind }) => kind === 'forcesPush') && shellCallOf(event)?.status === 'ok';
    if (isForced) commits = commits.filter((commit) => !outdated.has(commit));
    pushed = commits.length;
  }
  return commits.map(withoutPlace);
}
