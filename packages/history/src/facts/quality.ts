import {
  isPush,
  leadingCheck,
  liveEvents,
  type Overview,
  plural,
  pullRequestTitle,
  type SessionEvent,
  withoutHousekeeping,
} from '@vibe-replay/model';

export interface Quality {
  /** From 0 to 100. */
  score: number;
  reasons: { points: number; reason: string }[];
}

type Rule = [holds: unknown, points: number, reason: string];

const COMPLAINT =
  /\b(?:(?:not|isn['’]?t|doesn['’]?t|didn['’]?t|never|no longer) (?:yet |really )?(?:work|works|working|fixed|fix|solved)|still (?:broken|fail\w*|wrong|crash\w*)|that['’]?s wrong)\b/i;
const PRAISE = /\b(?:thanks|thank you|(?:that|it|this) work(?:s|ed)|works now|perfect|looks good|lgtm)\b/i;

/** Of these, only the first that holds counts. */
function checkRules({ latestChecks, attention, checks }: Overview): Rule[] {
  const passed = (kind: 'test' | 'lint' | 'build' | 'ci'): boolean =>
    leadingCheck(latestChecks, kind)?.verdict === 'passed';
  const failing = attention.flatMap((row) => (row.kind === 'check-failing' ? [row.step, ...row.otherSteps] : []));
  const testsFail = latestChecks.some(
    ({ kind, verdict, step }) => kind === 'test' && verdict === 'failed' && failing.includes(step),
  );
  const isStale = attention.some(({ kind }) => kind === 'untested');
  const testsPass = passed('test') || checks.findLast(({ kind }) => kind === 'test')?.verdict === 'passed';
  const rules: Rule[] = [
    [testsFail, -15, 'the last tests failed'],
    [failing.length, -5, 'a check failed when it was last run'],
    [testsPass && !isStale, 25, 'the last tests passed'],
    [passed('ci') && !isStale, 25, 'CI passed'],
    [testsPass || passed('ci'), 15, 'tests passed before the last edit'],
    [passed('build') || passed('lint'), 10, 'the build or lint passed'],
  ];
  return rules.filter(([holds]) => holds).slice(0, 1);
}

/** A commit earns half of its points at once, and the rest by the share of tasks whose changes were committed. */
function commitRule({ commits, tasks }: Overview): Rule {
  const lastCommitted = tasks.findLastIndex((task) => task.commits.length);
  // A later commit may hold an earlier task's work.
  const open = tasks.slice(lastCommitted + 1).filter((task) => task.files.length).length;
  const done = tasks.slice(0, lastCommitted + 1).filter((task) => task.files.length || task.commits.length).length;
  const points = open ? 10 + Math.floor((10 * done) / (done + open)) : 20;
  const rest = open ? `, but none for the last ${open > 1 ? plural(open, 'task') : 'task'}` : '';
  return [commits.length, points, `made ${plural(commits.length, 'commit')}${rest}`];
}

/** How surely a session solved its problem. Evidence in the record counts for more than anything that was said. */
export function qualityOf(events: SessionEvent[], overview: Overview): Quality {
  const { changed, commits, trouble, outcome, callsAfterOutcome, housekeeping, attention } = overview;
  const said = withoutHousekeeping(events, housekeeping);
  const lastPrompt = said
    .filter((event) => event.type === 'prompt')
    .slice(1)
    .at(-1);
  const lastWords = lastPrompt?.text.slice(0, 500) ?? '';
  const complains =
    COMPLAINT.test(lastWords) ||
    attention.some(
      ({ kind, step, otherSteps }) => kind === 'user-reported' && (otherSteps.at(-1) ?? step) === lastPrompt?.step,
    );
  const last = said.findLast(
    (event) => event.type !== 'command' && !(event.type === 'notice' && ['info', 'automated'].includes(event.kind)),
  );
  const live = liveEvents(events);
  const opened = live.some((event) => pullRequestTitle(event) !== null);
  const rules: Rule[] = [
    [outcome, 10, 'was answered'],
    [outcome && !callsAfterOutcome && last?.type === 'reply', 10, 'ends on a reply'],
    [changed.files || commits.length, 15, changed.files ? `changed ${plural(changed.files, 'file')}` : 'changed files'],
    ...checkRules(overview),
    commitRule(overview),
    [opened || (commits.length && live.some(isPush)), 10, opened ? 'opened a pull request' : 'pushed its commits'],
    [trouble.some((each) => each.kind === 'struggle' && each.fixedAt), 5, 'overcame a failing check'],
    [PRAISE.test(lastWords) && !complains, 5, 'the user approved'],
    [complains, -10, 'the last prompt is a complaint'],
    [last?.type === 'notice' && last.kind !== 'leftOut', -10, 'ends on an error or interruption'],
  ];
  const reasons = rules.flatMap(([holds, points, reason]) => (holds ? { points, reason } : []));
  const sum = reasons.reduce((total, { points }) => total + points, 0);
  return { score: Math.max(0, sum), reasons };
}
