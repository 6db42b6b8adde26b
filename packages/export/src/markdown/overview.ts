import {
  describeNoTrouble,
  describeTrouble,
  type FileChange,
  formatNumber,
  isStillChanged,
  isUnresolved,
  type LatestCheck,
  leadingTests,
  type Overview,
  oneLine,
  plural,
  type Quote,
  relativePath,
  type Session,
  type Stats,
  statusOf,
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
const SIGNS = { passed: '✅ ', failed: '❌ ', muted: '' };

const sizeOf = ({ added, removed }: FileChange): number => added + removed;

/** The viewer's Overview, in Markdown. */
export function overviewMarkdown({ session, overview, stats }: Digest, style: OverviewStyle): string {
  const { escapeText, listLength, quoteLength, step } = style;
  const short = (text: string): string => oneLine(text, style.lineLength);
  const path = (whole: string): string => short(relativePath(whole, session.project));
  const words = (text: string): string => escapeText(short(text));
  const section = (title: string, body: string | 0 | null, otherwise = ''): string =>
    (body || otherwise) && blocks(`${style.heading} ${title}`, body || otherwise);
  const list = <Item>(items: Item[], noun: string, line: (item: Item) => string, ...head: string[]): string =>
    blocks(
      items.length && [...head, ...items.slice(0, listLength).map(line)].join('\n'),
      items.length > listLength && `*${plural(items.length - listLength, `more ${noun}`)} not listed.*`,
    );

  const quote = ({ text, isCut, step: at }: Quote, note: string | false): string => {
    const shown = text.length > quoteLength ? text.slice(0, quoteLength).replace(/\s\S{0,40}$/, '') : text;
    const isShort = isCut || shown !== text;
    const body = prose(isShort ? `${shown.replace(/[\ud800-\udbff]$/, '')} …` : text, escapeText);
    return blocks(quoted(body), `<sub>${dotted(`${isShort ? 'Shortened from' : 'At'} step ${step(at)}`, note)}</sub>`);
  };

  const tests = (run: LatestCheck): string => {
    const { tone, text } = verdictOf(run);
    const { editedAfter: edited, counts } = run;
    const isOne = !run.only && counts && !counts.packages && counts.passed + counts.failed === 1;
    const names = edited.length > NAMED ? plural(edited.length, 'file') : edited.map(path).map(code).join(', ');
    return blocks(
      `${SIGNS[tone]}**${text}** in the last run${isOne ? ', of one test only' : ''}, at step ${step(run.step)}: ${code(run.command)}`,
      names && `⚠️ Edited after this run: ${names}`,
    );
  };

  const trouble = (item: Trouble): string => {
    const more = item.steps.length > NAMED ? ` and ${item.steps.length - NAMED} more` : '';
    const where = `${item.steps.length > 1 ? 'steps' : 'step'} ${item.steps.slice(0, NAMED).map(step).join(', ')}${more}`;
    const fixed = item.kind === 'struggle' && item.fixedAt ? `; fixed at ${step(item.fixedAt)}` : '';
    const title = words(describeTrouble(item));
    return `- ${dotted(
      `${isUnresolved(item) ? `**${title}**` : title} (${where}${fixed})`,
      item.kind === 'struggle' && dotted(code(item.command), words(item.detail)),
      item.kind === 'stopped' && code(short(item.rejected ?? '')),
      item.kind === 'stopped' && item.nextWords && `then said “${words(item.nextWords.text)}”`,
      item.kind === 'apiError' && words(item.text),
    )}`;
  };

  const { asked, outcome, callsAfterOutcome: late, changed, commits, tasks } = overview;
  const lastTests = leadingTests(overview.latestChecks);
  const files = session.changes.filter(isStillChanged).sort((a, b) => sizeOf(b) - sizeOf(a));
  const file = (each: FileChange): string =>
    row([cellCode(path(each.path), escapeText), statusOf(each), describeLines(each)]);
  const about = [
    ...session.warnings.map((warning) => `Warning: ${warning}`),
    ...session.notes,
    `${session.assistant} session ${session.id}${session.forkOf ? `, continuing ${session.forkOf}` : ''}.`,
  ];
  return blocks(
    [
      dotted(...originOf(session).map(words), words(stats.models.join(', '))),
      dotted(plural(stats.prompts, 'prompt'), plural(stats.toolCalls, 'call'), ...effortOf(stats).map(words)),
    ].join('  \n'),
    session.leftOut.length &&
      blocks(
        '**This is part of a session.**',
        list(session.leftOut, 'omission', (text) => `- ${words(text)}`),
      ),
    !session.masked && '**Nothing was masked: this text may hold secrets.**',
    section(
      'Asked',
      asked && quote(asked, stats.prompts > 1 && `then ${plural(stats.prompts - 1, 'more prompt')}`),
      'No prompt was recorded.',
    ),
    section(
      'Outcome',
      outcome && quote(outcome, late > 0 && `${plural(late, 'call')} followed, with no further reply`),
      'No reply was recorded.',
    ),
    section('Tests', lastTests && tests(lastTests), 'No test run seen.'),
    section('Trouble', list(overview.trouble, 'item', trouble), `${describeNoTrouble(overview)}.`),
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
    section(
      'Commits',
      list(
        commits,
        'commit',
        ({ sha, subject, step: at }) =>
          `- ${sha ? `${code(sha.slice(0, 7))} ` : ''}${words(subject) || 'A commit'} (step ${step(at)})`,
      ),
    ),
    section(
      'Tasks',
      list(
        tasks,
        'task',
        ({ title, step: first, calls, failures }) =>
          row([words(title), step(first), formatNumber(calls) + (failures ? ` (${failures} failed)` : '')]),
        '| Task | Step | Calls |\n| --- | --- | --: |',
      ),
    ),
    section(
      'About this record',
      list(about, 'note', (text) => `- ${words(text)}`),
    ),
  );
}
