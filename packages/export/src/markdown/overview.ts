import {
  type Attention,
  accountsOf,
  type Commit,
  type Decision,
  describeCalls,
  describeChangesUnseen,
  describeCheck,
  describeEditedSince,
  describeMissingChecks,
  describeNoAttention,
  describeNotUnderstood,
  describeSequel,
  describeTrouble,
  type FileChange,
  followUpsAround,
  formatDuration,
  formatUsd,
  gistOf,
  hasOneRequest,
  isStillChanged,
  isTitledByRequest,
  isUncounted,
  isUnresolved,
  type LatestCheck,
  type Overview,
  oneLine,
  outcomeLabel,
  plural,
  type Quote,
  questionOf,
  rankChecks,
  relativePath,
  type Session,
  type Stats,
  statusOf,
  type TaskAccount,
  type Trouble,
  verdictOf,
} from '@vibe-replay/model';
import { describeLines, effortOf, originOf } from '../wording.ts';
import { prose } from './prose.ts';
import { blocks, cellCode, code, dotted, type Escape, quoted, row } from './text.ts';

/** What differs between the top of a whole session and a pull request's description. */
export interface OverviewStyle {
  /** The marks that open a section's heading. */
  heading: string;
  quoteLength: number;
  listLength: number;
  lineLength: number;
  escapeText: Escape;
  step(step: string): string;
}

export interface Digest {
  session: Session;
  overview: Overview;
  stats: Stats;
}

const NAMED = 3;
const GIST_LENGTH = 400;
export const SIGNS = { passed: '✅ ', failed: '❌ ', muted: '' };

const sizeOf = ({ added, removed }: FileChange): number => added + removed;

/** The viewer's Overview, in Markdown. */
export function overviewMarkdown({ session, overview, stats }: Digest, style: OverviewStyle): string {
  const { escapeText, listLength, quoteLength, step } = style;
  const short = (text: string): string => oneLine(text, style.lineLength);
  const path = (whole: string): string => short(relativePath(whole, session.project));
  const words = (text: string): string => escapeText(short(text));
  const section = (title: string, body: string | 0 | null, otherwise = ''): string =>
    (body || otherwise) && blocks(`${style.heading} ${title}`, body || otherwise);
  const list = <Item>(
    items: Item[],
    noun: string,
    line: (item: Item, index: number) => string,
    ...head: string[]
  ): string =>
    blocks(
      items.length && [...head, ...items.slice(0, listLength).map(line)].join('\n'),
      items.length > listLength && `*${plural(items.length - listLength, `more ${noun}`)} not listed.*`,
    );
  const bullet = (text: string): string => `- ${words(text)}`;
  const commit = ({ sha, subject, isUnconfirmed, step: at }: Commit): string =>
    `- ${sha ? `${code(sha.slice(0, 7))} ` : ''}${words(subject) || 'A commit'} (step ${step(at)}${isUnconfirmed ? '; no result recorded' : ''})`;

  const quote = ({ text, isCut, step: at }: Quote, note: string | false): string => {
    const shown = text.length > quoteLength ? text.slice(0, quoteLength).replace(/\s\S{0,40}$/, '') : text;
    const isShort = isCut || shown !== text;
    const body = prose(isShort ? `${shown.replace(/[\ud800-\udbff]$/, '')} …` : text, escapeText);
    return blocks(quoted(body), `<sub>${dotted(`${isShort ? 'Shortened from' : 'At'} step ${step(at)}`, note)}</sub>`);
  };

  const steps = (all: string[]): string => {
    const more = all.length > NAMED ? ` and ${all.length - NAMED} more` : '';
    return `${all.length > 1 ? 'steps' : 'step'} ${all.slice(0, NAMED).map(step).join(', ')}${more}`;
  };

  const check = (run: LatestCheck): string =>
    `- ${dotted(
      `${SIGNS[verdictOf(run).tone]}**${describeCheck(run)}** (step ${step(run.step)})`,
      words(describeEditedSince(run)),
      code(short(run.command)),
    )}`;

  const attention = ({ text, step: first, otherSteps }: Attention): string =>
    `- ${words(text)} (${steps([first, ...otherSteps])})`;

  const decision = (item: Decision): string =>
    `${words(questionOf(item))} → ${words(item.answer)} (step ${step(item.step)})`;

  const trouble = (item: Trouble): string => {
    const fixed = item.kind === 'struggle' && item.fixedAt ? `; fixed at ${step(item.fixedAt)}` : '';
    const title = words(describeTrouble(item));
    return `- ${dotted(
      `${isUnresolved(item) ? `**${title}**` : title} (${steps(item.steps)}${fixed})`,
      item.kind === 'struggle' && dotted(code(item.command), words(item.detail)),
      item.kind === 'stopped' && code(short(item.rejected ?? '')),
      item.kind === 'stopped' && item.nextWords && `then said “${words(item.nextWords.text)}”`,
      item.kind === 'apiError' && words(item.text),
    )}`;
  };

  const gist = (said: Quote): string =>
    `${words(gistOf(said, Math.min(quoteLength, GIST_LENGTH)))} (step ${step(said.step)})`;

  const task = (each: TaskAccount, index: number): string => {
    const { asked, decided, result, commits, files, lines, activeMs, costUsd } = each;
    const { earlier, later } = followUpsAround(each, result);
    const sha = commits.length === 1 && commits[0]?.sha;
    const number = `${index + 1}. `;
    const facts = dotted(
      `steps ${step(each.step)}–${each.lastStep}`,
      sha ? code(sha.slice(0, 7)) : commits.length && plural(commits.length, 'commit'),
      files.length && plural(files.length, 'file') + (lines ? ` ${describeLines(lines)}` : ''),
      activeMs && formatDuration(activeMs),
      costUsd && escapeText(formatUsd(costUsd)),
    );
    const some = <Item>(items: Item[], noun: string, line: (item: Item) => string): string[] => [
      ...items.slice(0, NAMED).map(line),
      ...(items.length > NAMED ? [`- *${plural(items.length - NAMED, `more ${noun}`)} not listed.*`] : []),
    ];
    return [
      `${number}**${words(each.title)}**  `,
      facts,
      ...(asked && !isTitledByRequest(each) ? [`- Asked: ${gist(asked)}`] : []),
      ...some(earlier, 'prompt', (item) => `- Then: ${gist(item)}`),
      ...some(decided, 'decision', (item) => `- Decided: ${decision(item)}`),
      ...(result ? [`- Result: ${gist(result)}`] : []),
      ...some(later, 'prompt', (item) => `- Later: ${gist(item)}`),
      ...some(each.trouble, 'setback', trouble),
    ].join(`\n${' '.repeat(number.length)}`);
  };

  const { asked, outcome, changed, commits, tasks, latestChecks, notUnderstood } = overview;
  const { leading, others } = rankChecks(latestChecks);
  const missingChecks = describeMissingChecks(latestChecks);
  const onlyTask = tasks.length === 1 ? tasks[0] : undefined;
  const followUps = followUpsAround(onlyTask, outcome);
  const prompts = (items: Quote[]): string => list(items, 'prompt', (item) => `- ${gist(item)}`);
  const files = session.changes.filter(isStillChanged).sort((a, b) => sizeOf(b) - sizeOf(a));
  const file = (each: FileChange): string =>
    row([cellCode(path(each.path), escapeText), statusOf(each), isUncounted(each) ? '' : describeLines(each)]);
  const about = [
    ...session.warnings.map((warning) => `Warning: ${warning}`),
    ...session.notes,
    `${session.assistant} session ${session.id}${session.forkOf ? `, continuing ${session.forkOf}` : ''}.`,
  ];
  return blocks(
    [
      dotted(...originOf(session).map(words), words(stats.models.join(', '))),
      dotted(
        plural(stats.prompts, 'prompt'),
        describeCalls(stats.toolCalls, overview.subagentCalls),
        ...effortOf(stats).map(words),
      ),
    ].join('  \n'),
    session.leftOut.length && blocks('**This is part of a session.**', list(session.leftOut, 'omission', bullet)),
    !session.masked && '**Nothing was masked: this text may hold secrets.**',
    hasOneRequest(overview) &&
      blocks(
        section(
          'Asked',
          asked && quote(asked, stats.prompts > 1 && `${plural(stats.prompts, 'prompt')} in all`),
          'No prompt was recorded.',
        ),
        section('Then', prompts(followUps.earlier)),
        section(
          'Decided',
          list(onlyTask?.decided ?? [], 'decision', (item) => `- ${decision(item)}`),
        ),
        section(
          outcomeLabel(overview),
          outcome && quote(outcome, describeSequel(outcome, overview.callsAfterOutcome, tasks.at(-1))),
          'No reply was recorded.',
        ),
        section('Later', prompts(followUps.later)),
        section('Last reply', overview.laterReply && quote(overview.laterReply, false)),
      ),
    section('Checks', blocks(missingChecks && `${missingChecks}.`, list([...leading, ...others], 'check', check))),
    section(
      'Worth a look',
      blocks(
        list(overview.attention, 'item', attention) || `${describeNoAttention(overview)}.`,
        notUnderstood.length && `${describeNotUnderstood(notUnderstood.length)}: ${steps(notUnderstood)}.`,
      ),
    ),
    onlyTask
      ? section('Trouble', list(overview.trouble, 'item', trouble))
      : section('Tasks', list(accountsOf(overview), 'task', task)),
    section(
      'Changed',
      list(
        files,
        'file',
        file,
        row([plural(changed.files, 'file'), '', describeLines(changed)]),
        '| --- | --- | --: |',
      ),
      'No file changes seen.',
    ),
    describeChangesUnseen(changed),
    section('Commits', list(commits, 'commit', commit)),
    section('About this record', list(about, 'note', bullet)),
  );
}
