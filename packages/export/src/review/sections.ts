import {
  describeCheck,
  describeEditedSince,
  describeMissingChecks,
  formatDuration,
  gistOf,
  type LatestCheck,
  oneLine,
  plural,
  type Quote,
  questionOf,
  rankChecks,
  verdictOf,
  withoutRole,
} from '@vibe-replay/model';
import {
  type Change,
  changesOf,
  describeSize,
  describeTraced,
  type InSession,
  type ReviewOverview,
  type ReviewTask,
} from '@vibe-replay/model/review';
import type { DisclosedReview } from '@vibe-replay/privacy/review';
import { SIGNS } from '../markdown/overview.ts';
import { blocks, code, dotted, type Escape } from '../markdown/text.ts';

/** What differs between the top of a whole review and a pull request's description. */
export interface ReviewStyle {
  /** How many changes are told in full, and how many more only by their titles. */
  toldChanges: number;
  titledChanges: number;
  /** How many requests are quoted for one change. */
  requestsEach: number;
  /** How many of its commits' subjects, or of the points in its one commit's message. */
  pointsEach: number;
  /** Whether the assistant's report stands in where a commit explains nothing. Cut short, it says little. */
  hasResults: boolean;
  /** Whether runs that a wider one speaks for are listed too. Failures always are. */
  hasAllChecks: boolean;
  listLength: number;
  quoteLength: number;
  escapeText: Escape;
  /** What follows a claim to name its step. Empty where the reader has no steps to look at. */
  at(sessionId: string, step: string): string;
}

const LINE_LENGTH = 240;
const NAMED_COMMITS = 3;

/** Those that wrote most, in their own order. */
function largest<Item extends { tracedLines: number }>(items: Item[], count: number): Item[] {
  const chosen = new Set(items.toSorted((a, b) => b.tracedLines - a.tracedLines).slice(0, count));
  return items.filter((item) => chosen.has(item));
}

/** The points of a commit message's first paragraph, unless that is its trailers or the subjects that a squash collected. */
function explanationIn(body: string): string[] {
  const [first = '', second = ''] = body.split(/\n\s*\n/, 2);
  if (/^(?:\* |\w+(?:-\w+)+: )/.test(first)) return [];
  return (first.endsWith(':') ? `${first}\n${second}` : first).split(/(?:^|\n *)[-*] /).filter((point) => point.trim());
}

/** A review's Overview in Markdown. Every item takes one line, so the lines can be counted. */
export function reviewSections(
  { review, sessions }: DisclosedReview,
  overview: ReviewOverview,
  style: ReviewStyle,
): string {
  const { escapeText, listLength, quoteLength, at } = style;
  const words = (text: string): string => escapeText(oneLine(text, LINE_LENGTH));
  const section = (title: string, lines: string[]): string =>
    lines.length ? blocks(`## ${title}`, lines.join('\n')) : '';
  const more = (count: number, noun: string): string[] => (count > 0 ? [`- *${plural(count, `more ${noun}`)}*`] : []);
  const list = <Item>(items: Item[], noun: string, line: (item: Item) => string): string[] => [
    ...items.slice(0, listLength).map(line),
    ...more(items.length - listLength, noun),
  ];

  const quoted = new Set<string>();
  const quote = (label: string, { sessionId }: ReviewTask, said: Quote | null): string[] => {
    if (!said || quoted.has(said.text)) return [];
    quoted.add(said.text);
    const gist = gistOf({ ...said, text: withoutRole(said.text) }, quoteLength);
    return [`  - ${label}: ${escapeText(gist)}${at(sessionId, said.step)}`];
  };
  const changeLines = (change: Change, isTold: boolean): string[] => {
    const { title, commits, tasks } = change;
    const shas =
      commits.length > NAMED_COMMITS
        ? plural(commits.length, 'commit')
        : commits.map(({ sha }) => code(sha.slice(0, 7))).join(' ');
    const isUnknown = sessions.length > 0 && !tasks.length && commits.every(({ sessionIds }) => !sessionIds.length);
    const heading =
      `- **${words(title) || 'A commit'}** ${shas}${isUnknown ? ', from no known session' : ''}`.trimEnd();
    if (!isTold) return [heading];
    const points =
      commits.length > 1
        ? commits.map(({ subject }) => subject).filter((subject) => subject !== title)
        : explanationIn(commits[0]?.body ?? '');
    const pointLines = points.slice(0, style.pointsEach).map((point, index, shown) => {
      const untold = index === shown.length - 1 ? points.length - shown.length : 0;
      return `  - ${escapeText(oneLine(point, quoteLength))}${untold ? ` *(and ${untold} more)*` : ''}`;
    });
    const main = largest(tasks, 1)[0];
    return [
      heading,
      ...pointLines,
      ...largest(tasks, style.requestsEach).flatMap((task) => quote('Asked', task, task.asked)),
      ...(main && style.hasResults && !points.length ? quote('Result', main, main.result) : []),
    ];
  };
  const changes = changesOf(review.commits, overview.tasks);
  const told = largest(changes, style.toldChanges);
  const titled = largest(changes, style.toldChanges + style.titledChanges);

  const decisions = overview.tasks
    .filter((task) => changes.some(({ tasks }) => tasks.includes(task)))
    .flatMap(({ decided, sessionId }) => decided.map((decision) => ({ ...decision, sessionId })));
  const { leading, others } = rankChecks(overview.latestChecks);
  const checks = [...leading, ...others.filter(({ verdict }) => style.hasAllChecks || verdict === 'failed')].sort(
    (a, b) => Number(b.verdict === 'failed') - Number(a.verdict === 'failed'),
  );
  const checkLine = (run: InSession<LatestCheck>): string =>
    `- ${dotted(
      `${SIGNS[verdictOf(run).tone]}**${describeCheck(run)}**${at(run.sessionId, run.step)}`,
      words(describeEditedSince(run)),
      code(oneLine(run.command, LINE_LENGTH / 2)),
    )}`;
  const missing = sessions.length ? describeMissingChecks(overview.latestChecks) : '';
  const assistants = [...new Set(sessions.map(({ assistant }) => assistant))].join(', ');

  return blocks(
    [
      `${describeSize(review, overview)}. ${describeTraced(overview.traced)}.`,
      sessions.length &&
        dotted(
          `${plural(sessions.length, 'session')} of ${words(assistants)}`,
          overview.activeMs && `${formatDuration(overview.activeMs)} active`,
          escapeText(overview.cost),
        ),
    ]
      .filter(Boolean)
      .join('  \n'),
    !review.masked && '**Nothing was masked: this text may hold secrets.**',
    section('What and why', [
      ...titled.flatMap((change) => changeLines(change, told.includes(change))),
      ...more(changes.length - titled.length, 'change'),
    ]),
    section(
      'Decisions',
      list(
        decisions,
        'decision',
        (each) => `- ${words(questionOf(each))} → **${words(each.answer)}**${at(each.sessionId, each.step)}`,
      ),
    ),
    section('Checks', [...(missing ? [`- ${missing}`] : []), ...list(checks, 'check', checkLine)]),
    section(
      'Worth a look',
      list(overview.attention, 'item', (each) => `- ${words(each.text)}${at(each.sessionId, each.step)}`),
    ),
  );
}
