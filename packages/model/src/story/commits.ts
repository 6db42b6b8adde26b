import type { SessionEvent } from '../session/types.ts';
import { oneLine, plainText } from '../text/text.ts';
import { COMMIT_LINE, checkRunOf } from './check-runs.ts';
import { simpleCommands } from './checks.ts';

export interface Commit {
  step: string;
  /** Null where git's report was not recorded, or was silenced. */
  sha: string | null;
  subject: string;
  amends: boolean;
}

export const SUBJECT_LENGTH = 120;

const COMMITTING = /(?:^|[ /])git (?:-[Cc] \S+ |--\S+ )*(?:commit|cherry-pick|revert|merge|rebase --continue)\b/;

function messageIn(command: string): string {
  const rest = command.slice(Math.max(0, command.search(/\bcommit\b/)));
  const [, hereDocument, double, single, bare] =
    /<<-? ?['"]?\w+['"]?.*\n\s*(.+)|(?: -\w*m ?|--message[ =])(?:"(?!\$\()([^"\n]+)|'([^'\n]+)|([^\s"']+))/.exec(
      rest,
    ) ?? [];
  return hereDocument ?? double ?? single ?? bare ?? '';
}

/** The commit that a call made. One whose outcome was not recorded is taken as made. */
export function commitOf(event: SessionEvent): Commit | null {
  const run = checkRunOf(event);
  if (!run?.kinds.includes('commit')) return null;
  const { command, output, outcome, step } = run.call;
  const [, sha = null, subject = messageIn(command)] = COMMIT_LINE.exec(output ?? '') ?? [];
  const made =
    sha ||
    ((run.succeeded.includes('commit') || outcome === 'unknown') &&
      !/nothing (?:added )?to commit|no changes added/.test(output ?? ''));
  return made
    ? {
        step,
        sha,
        subject: oneLine(subject, SUBJECT_LENGTH),
        amends: simpleCommands(command).some((each) => / commit .*--amend\b/.test(each)),
      }
    : null;
}

/** Every commit that a shell call or the user's own command reports. A hash that `git log` or `cat` showed is not one. */
export function commitsReportedBy(event: SessionEvent): Pick<Commit, 'sha' | 'subject'>[] {
  const command = event.type === 'command' ? event.text : 'command' in event ? event.command : '';
  const commits = command.includes('git') && simpleCommands(command).some((each) => COMMITTING.test(each));
  const output = commits && 'output' in event ? (event.output ?? '') : '';
  const reported = [...plainText(output).matchAll(new RegExp(COMMIT_LINE, 'gm'))];
  if (reported.length)
    return reported.map(([, sha = null, subject = '']) => ({ sha, subject: oneLine(subject, SUBJECT_LENGTH) }));
  const quiet = commitOf(event);
  const parts = quiet ? command.split(/\bgit (?:-[Cc] \S+ |--\S+ )*(?=commit\b)/).slice(1) : [];
  return parts.length > 1
    ? parts.map((part) => ({ sha: null, subject: oneLine(messageIn(part), SUBJECT_LENGTH) }))
    : [quiet ?? []].flat();
}

/** The commits that stand: an amend replaces the one before it. */
export function commitsOf(events: SessionEvent[]): Commit[] {
  const commits: Commit[] = [];
  for (const commit of events.flatMap((event) => commitOf(event) ?? [])) {
    const replaced = commit.amends ? commits.pop() : undefined;
    commits.push({ ...commit, subject: commit.subject || replaced?.subject || '' });
  }
  return commits;
}

export const isPush = (event: SessionEvent): boolean =>
  event.type === 'tool' &&
  event.kind === 'shell' &&
  event.command.includes('push') &&
  simpleCommands(event.command).some((each) => /^git (?:-C \S+ )?push\b/.test(each));
