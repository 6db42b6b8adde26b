/** How an overview is told. The viewer, the exporters and the MCP server all take their words from here. */

import type { CheckRun } from '../checks/check-runs.ts';
import { type LatestCheck, leadingCheck } from '../checks/suites.ts';
import { taskAt } from '../insights/figures.ts';
import type { CheckKind } from '../session/actions.ts';
import { compareSteps } from '../session/events.ts';
import type { Decision } from '../tasks/decisions.ts';
import type { Quote } from '../tasks/quote.ts';
import type { Task } from '../tasks/tasks.ts';
import { withoutAssent, withoutMarkup, wordCount } from '../tasks/words.ts';
import { formatNumber, plural } from '../text/format.ts';
import { baseName } from '../text/paths.ts';
import { oneLine } from '../text/text.ts';
import type { Overview, StoredOverview } from './overview.ts';
import { isUnresolved, type Trouble } from './trouble.ts';
import { verdictOf } from './verdicts.ts';

const CHECK_LABELS: Record<CheckKind, string> = { test: 'Tests', lint: 'Lint', build: 'Build', ci: 'CI' };
export const HOUSEKEEPING = 'Housekeeping: this answers an automated message, not the user';

const LEADING_SUITES = 3;
const GIST_LENGTH = 300;
const PASTE_LENGTH = 30;
const QUESTION_WORDS = 5;

/** "Tests: 41 passed", or "Test packages: 2 passed" where the runner counts only those. */
export function describeCheck(run: CheckRun): string {
  const result = verdictOf(run).text.replace(/^./, (first) => first.toLowerCase());
  return result.startsWith('packages:') ? `Test ${result}` : `${CHECK_LABELS[run.kind]}: ${result}`;
}

/** What to say where no test ran. */
export function describeMissingChecks(latest: CheckRun[]): string {
  if (latest.some(({ kind }) => kind === 'test')) return '';
  return latest.length ? 'No test run seen' : 'No test, lint or build run seen';
}

/** What a run did not see, or nothing where it saw the final code. */
export function describeEditedSince({ editedAfter: { count, named } }: LatestCheck): string {
  return count ? `${named.map(baseName).join(', ') || plural(count, 'file')} edited since` : '';
}

/** The runs to show first, which are one of each kind and the largest whole test suites, and then the others. */
export function rankChecks<Run extends LatestCheck>(latest: Run[]): { leading: Run[]; others: Run[] } {
  const suites = latest.filter(({ kind, only, counts }) => kind === 'test' && !only && counts).slice(0, LEADING_SUITES);
  // Worth a look names the code that changed after the last test run, so that run is shown with its count.
  const last = latest.filter(({ kind }) => kind === 'test').sort((a, b) => compareSteps(b.step, a.step))[0];
  const leads = (run: Run): boolean =>
    suites.includes(run) || leadingCheck(latest, run.kind) === run || (run === last && run.editedAfter.count > 0);
  return { leading: latest.filter(leads), others: latest.filter((run) => !leads(run)) };
}

export const describeNotUnderstood = (count: number): string =>
  count > 1
    ? `The results of ${formatNumber(count)} commands were not understood`
    : 'The result of 1 command was not understood';

/** What stands for an empty Worth a look. It says "No trouble seen" only where every result was understood. */
export const describeNoAttention = (overview: Pick<Overview, 'notUnderstood' | 'trouble'>): string =>
  overview.notUnderstood.length ? 'Nothing recognised' : overview.trouble.length ? 'Nothing seen' : 'No trouble seen';

/** The session's own calls, and apart from them its sub-agents'. */
export const describeCalls = (own: number, bySubagents: number): string =>
  plural(own, 'call') + (bySubagents ? `, and ${formatNumber(bySubagents)} by sub-agents` : '');

/** What the figures of the changes leave out. */
export const describeChangesUnseen = ({ uncounted, unseenAgents }: Overview['changed']): string =>
  [
    uncounted && `The lines of ${plural(uncounted, 'file')} are not counted.`,
    unseenAgents && `The steps of ${plural(unseenAgents, 'sub-agent')} are not in this record.`,
  ]
    .filter(Boolean)
    .join(' ');

/** Words in the middle of work that was never reported are not called its outcome. */
export const outcomeLabel = ({ callsAfterOutcome, tasks }: Pick<Overview, 'callsAfterOutcome' | 'tasks'>): string =>
  callsAfterOutcome > 0 && !tasks.at(-1)?.result ? 'Last words' : 'Outcome';

/** What came after a quoted reply: the task's later prompts, or calls that no reply reported. */
export function describeSequel({ step }: Quote, calls: number, task: Task | undefined): string {
  const prompts = task?.turns.filter((turn) => Number(turn.step) > Number(step)).length;
  if (prompts) return `${plural(prompts, 'prompt')} followed`;
  return calls ? `${plural(calls, 'call')} followed, with no further reply` : '';
}

const CODE_BLOCK = /^ *(```|~~~).*\n[\s\S]*?(?:^ *\1|(?![\s\S]))/gm;
const TABLE_RULE = /^[ |:-]+$/;

/** The start of a request or reply, as plain words on one line. Lines that end in no stop are told apart by a dot. */
export function gistOf({ text, isCut, hasImage, afterPaste }: Quote, length = GIST_LENGTH): string {
  if (afterPaste) return `${oneLine(text, PASTE_LENGTH)} ${oneLine(afterPaste, length)}`;
  const isOnlyCode = !text.replace(CODE_BLOCK, '').trim();
  // A block of one line, such as a commit or a command, reads as part of the sentence.
  const shortened = (block: string): string => /^.*\n(.{1,80})\n.*$/.exec(block)?.[1] ?? '[code]';
  const lines = withoutMarkup(isOnlyCode ? text : text.replace(CODE_BLOCK, shortened))
    .split('\n')
    .map((line) => line.replace(/^ *\||\| *$/g, '').trim())
    .filter((line) => line && !TABLE_RULE.test(line));
  const joined = lines.join('\n').replace(/(?<![.,:;!?…。，：；！？])\n/g, ' · ');
  const gist = oneLine(isCut && !joined.endsWith('…') ? `${joined}…` : joined, length);
  return hasImage ? `${gist} [image]`.trim() : gist;
}

/** A question without the statements that led up to it, unless it is nothing without them, as "Approve?" is. */
export function questionOf({ question }: Decision): string {
  const sentences = question.split(/(?<=[.!] |[。！])/);
  const first = sentences.findIndex((sentence) => /[?？]/.test(sentence));
  const asking = sentences.slice(Math.max(0, first)).join('');
  return wordCount(asking) >= QUESTION_WORDS && /^[\p{Lu}\p{Lo}]/u.test(asking) ? asking : question;
}

/** Whether all the tasks are parts of one request, which is then quoted once, with the session's outcome. */
export const hasOneRequest = ({ tasks }: Pick<Overview, 'tasks'>): boolean =>
  new Set(tasks.flatMap(({ asked }) => asked?.step ?? [])).size <= 1;

/** A task as a reader is told it: with its trouble, and without a quotation that stands above it already. */
export interface TaskAccount extends Task {
  trouble: Trouble[];
}

const accounts = new WeakMap<StoredOverview, TaskAccount[]>();

export function accountsOf(overview: StoredOverview): TaskAccount[] {
  const known = accounts.get(overview);
  if (known) return known;
  const { tasks } = overview;
  const quoted = new Set(hasOneRequest(overview) ? [overview.asked?.step, overview.outcome?.step] : []);
  const once = (quote: Quote | null): Quote | null => {
    if (!quote || quoted.has(quote.step)) return null;
    quoted.add(quote.step);
    return quote;
  };
  const all = tasks.map(
    (task): TaskAccount => ({ ...task, asked: once(task.asked), result: once(task.result), trouble: [] }),
  );
  for (const trouble of overview.trouble) {
    for (const index of new Set(trouble.steps.map((step) => taskAt(tasks, step)))) all[index]?.trouble.push(trouble);
  }
  accounts.set(overview, all);
  return all;
}

/** A task's other prompts, apart from those that came after a reply and so are not answered by it. */
export function followUpsAround(task: Task | undefined, reply: Quote | null): { earlier: Quote[]; later: Quote[] } {
  const all = task?.followUps ?? [];
  const later = all.filter(({ step }) => reply && Number(step) > Number(reply.step));
  return { earlier: all.filter((each) => !later.includes(each)), later };
}

/** Whether a task's title is its whole request, which then need not be said again. */
export const isTitledByRequest = ({ asked, title }: Task): boolean =>
  !!asked && [gistOf(asked), withoutAssent(gistOf(asked))].includes(title);

const TROUBLE_WORDS = {
  stopped: 'stopped by the user',
  editsMissed: 'edits not applied',
  apiError: 'API error',
  unfinished: 'the record ends mid-work',
};

function troubleInBrief(trouble: Trouble): string {
  if (trouble.kind !== 'struggle') return TROUBLE_WORDS[trouble.kind];
  return `${trouble.check === 'test' ? 'tests' : trouble.check} failed${trouble.fixedAt ? ', then passed' : ''}`;
}

/** A stop is muted, since users interrupt all the time, mostly to add a thought. */
export function toneOf(trouble: Trouble): 'failed' | 'stopped' | 'muted' {
  if (isUnresolved(trouble)) return 'failed';
  return trouble.kind === 'stopped' ? 'muted' : 'stopped';
}

/** A task's trouble in a few words, each said once and with its first step. */
export function flagsOf(troubles: Trouble[]): { text: string; step: string; tone: ReturnType<typeof toneOf> }[] {
  const flags = troubles.map((trouble) => ({
    text: troubleInBrief(trouble),
    step: trouble.steps[0] ?? '',
    tone: toneOf(trouble),
  }));
  return flags.filter((flag, index) => flags.findIndex(({ text }) => text === flag.text) === index);
}

/** What a list of sessions has room for. */
export interface Glance {
  tasks: number;
  files: number;
  /** The leading test run, if there was one. */
  tests: { text: string; tone: 'passed' | 'failed' | 'muted' } | null;
  /** How many rows Worth a look has. */
  attention: number;
}

export function glanceAt({ tasks, changed, latestChecks, attention }: Overview): Glance {
  const run = leadingCheck(latestChecks, 'test');
  const tests = run && {
    text: describeCheck(run) + (run.editedAfter.count ? ', edited since' : ''),
    tone: verdictOf(run).tone,
  };
  return { tasks: tasks.length, files: changed.files, tests, attention: attention.length };
}

export const describeAttention = (count: number): string => (count ? `${formatNumber(count)} worth a look` : '');
