import {
  describeCheck,
  describeEditedSince,
  describeMissingChecks,
  formatDuration,
  gistOf,
  isTitledByRequest,
  type LatestCheck,
  oneLine,
  plural,
  type Quote,
  questionOf,
  rankChecks,
  verdictOf,
} from '@vibe-replay/model';
import {
  commitsWithoutTask,
  describeSize,
  describeTraced,
  type InSession,
  type ReviewCommit,
  type ReviewOverview,
  type ReviewTask,
} from '@vibe-replay/model/review';
import type { DisclosedReview } from '@vibe-replay/privacy/review';
import { SIGNS } from '../markdown/overview.ts';
import { blocks, code, dotted, type Escape } from '../markdown/text.ts';

/** What differs between the top of a whole review and a pull request's description. */
export interface ReviewStyle {
  /** How many tasks are told in full, and how many more only by their titles. */
  toldTasks: number;
  titledTasks: number;
  listLength: number;
  quoteLength: number;
  escapeText: Escape;
  /** What follows a claim to name its step. Empty where the reader has no steps to look at. */
  at(sessionId: string, step: string): string;
}

const LINE_LENGTH = 240;
const NAMED_COMMITS = 3;

const shortSha = (sha: string): string => code(sha.slice(0, 7));

/** The tasks that wrote most, in their own order. */
const largest = (tasks: ReviewTask[], count: number): ReviewTask[] => {
  const chosen = new Set(tasks.toSorted((a, b) => b.tracedLines - a.tracedLines).slice(0, count));
  return tasks.filter((task) => chosen.has(task));
};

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

  const tasks = overview.tasks.filter(({ shas, tracedLines }) => shas.length || tracedLines);
  const told = largest(tasks, style.toldTasks);
  const titled = largest(tasks, style.toldTasks + style.titledTasks);
  const quoted = new Set<string>();
  const quote = (label: string, { sessionId }: ReviewTask, said: Quote | null): string[] => {
    if (!said || quoted.has(said.text)) return [];
    quoted.add(said.text);
    return [`  - ${label}: ${escapeText(gistOf(said, quoteLength))}${at(sessionId, said.step)}`];
  };
  const taskLines = (task: ReviewTask): string[] => {
    const commits = review.commits.filter(({ sha }) => task.shas.includes(sha));
    const shas = commits.length > NAMED_COMMITS ? plural(commits.length, 'commit') : task.shas.map(shortSha).join(' ');
    const heading = `- **${words(task.title)}** ${shas}`.trimEnd();
    if (!told.includes(task)) return [heading];
    const others = commits.map(({ subject }) => subject).filter((subject) => subject !== task.title);
    return [
      heading,
      ...quote('Asked', task, isTitledByRequest(task) ? null : task.asked),
      ...quote('Result', task, task.result),
      ...(others.length ? [`  - Committed as: ${escapeText(oneLine(others.join('; '), quoteLength))}`] : []),
    ];
  };
  const commitLine = ({ sha, subject, author, sessionIds }: ReviewCommit): string =>
    `- **${words(subject) || 'A commit'}** ${shortSha(sha)} by ${words(author)}${sessions.length && !sessionIds.length ? ', from no known session' : ''}`;

  const decisions = tasks.flatMap(({ decided, sessionId }) => decided.map((decision) => ({ ...decision, sessionId })));
  const { leading, others } = rankChecks(overview.latestChecks);
  const checks = [...leading, ...others].sort(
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
      ...titled.flatMap(taskLines),
      ...more(tasks.length - titled.length, 'task'),
      ...list(commitsWithoutTask(review.commits, tasks), 'commit', commitLine),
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
