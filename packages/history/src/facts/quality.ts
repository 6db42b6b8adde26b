import { leadingCheck, leadingTests, type Overview, plural, type SessionEvent, verdictOf } from '@vibe-replay/model';

export interface Quality {
  /** From 0 to 100. */
  score: number;
  reasons: { points: number; reason: string }[];
}

const COMPLAINT =
  /\b(?:(?:not|isn['’]?t|doesn['’]?t|didn['’]?t|never|no longer) (?:yet |really )?(?:work|works|working|fixed|fix|solved)|still (?:broken|fail\w*|wrong|crash\w*)|that['’]?s wrong)\b/i;
const PRAISE = /\b(?:thanks|thank you|(?:that|it|this) work(?:s|ed)|works now|perfect|looks good|lgtm)\b/i;

/** How surely a session solved its problem. Evidence in the record counts for more than anything that was said. */
export function qualityOf(
  events: SessionEvent[],
  { latestChecks, changed, commits, trouble, outcome, callsAfterOutcome }: Overview,
): Quality {
  const tests = leadingTests(latestChecks);
  const tone = tests && verdictOf(tests).tone;
  const lastWords =
    events
      .filter((event) => event.type === 'prompt')
      .slice(1)
      .at(-1)
      ?.text.slice(0, 500) ?? '';
  const last = events.findLast(
    (event) => event.type !== 'command' && !(event.type === 'notice' && ['info', 'automated'].includes(event.kind)),
  );
  const rules: [holds: unknown, points: number, reason: string][] = [
    [outcome, 10, 'was answered'],
    [outcome && !callsAfterOutcome && last?.type === 'reply', 10, 'ends on a reply'],
    [changed.files, 15, `changed ${plural(changed.files, 'file')}`],
    [tone === 'passed' && !tests?.editedAfter.length, 25, 'the last tests passed'],
    [tone === 'passed' && tests?.editedAfter.length, 15, 'tests passed before the last edit'],
    [tone === 'failed', -15, 'the last tests failed'],
    [!tests && leadingCheck(latestChecks, 'ci')?.verdict === 'passed', 15, 'CI passed'],
    [commits.length, 25, `made ${plural(commits.length, 'commit')}`],
    [trouble.some((each) => each.kind === 'struggle' && each.fixedAt), 10, 'overcame a failing check'],
    [PRAISE.test(lastWords) && !COMPLAINT.test(lastWords), 5, 'the user approved'],
    [COMPLAINT.test(lastWords), -10, 'the last prompt is a complaint'],
    [last?.type === 'notice' && last.kind !== 'leftOut', -10, 'ends on an error or interruption'],
  ];
  const reasons = rules.flatMap(([holds, points, reason]) => (holds ? { points, reason } : []));
  return {
    score: Math.max(
      0,
      reasons.reduce((sum, { points }) => sum + points, 0),
    ),
    reasons,
  };
}
