import { isStillChanged } from '../changes/hunks.ts';
import { shellCallOf } from '../checks/shell-call.ts';
import { compareSteps, isMarker, isStop, isToolCall, liveEvents, wentWrong } from '../session/events.ts';
import type { SessionEvent } from '../session/types.ts';
import type { Attention } from '../story/attention/rows.ts';
import { errorLine, summariseCall } from '../story/call-summary.ts';
import { isPush } from '../story/commits.ts';
import { asksSomething, closingQuestion } from '../tasks/decisions.ts';
import { pullRequestTitle } from '../tasks/delivery.ts';
import { isGenerated, projectPath } from '../text/file-kinds.ts';
import { plural } from '../text/format.ts';
import type { Item } from './layout.ts';
import { inline } from './quoting.ts';
import type { Told } from './told.ts';

const NAMED_FILES = 6;

/** Whether the user or the assistant did something that the other would answer. */
function isMove(event: SessionEvent): boolean {
  if (event.type === 'notice') return event.kind === 'interrupt' || event.kind === 'apiError';
  return event.type === 'prompt' || event.type === 'reply' || (event.type === 'tool' && event.kind !== 'todo');
}

/** What was under way or waiting at the end, unless the assistant had finished its answer. */
function ending({ said, at }: Told): string[] {
  const moves = said.slice(said.findLastIndex(isMarker) + 1).filter(isMove);
  const last = moves.findLast((event) => event.type !== 'notice');
  if (!last) return [];
  const stop = moves.at(-1);
  const lines: string[] = [];
  if (stop?.type === 'notice' && stop.kind === 'interrupt') lines.push(`The user stopped the work (${at(stop.step)}).`);
  else if (stop?.type === 'notice') lines.push(`It ended on an API error (${at(stop.step)}): ${inline(stop.text)}`);

  if (last.type === 'reply' && asksSomething(last))
    lines.push(`The assistant's question has no answer (${at(last.step)}): ${inline(closingQuestion(last), 400)}`);
  if (last.type === 'prompt') lines.push(`This request has no reply (${at(last.step)}): ${inline(last.text)}`);
  if (last.type !== 'tool') return lines;

  const unanswered = last.kind === 'question' ? last.questions.filter(({ answer }) => !answer) : [];
  for (const { text } of unanswered)
    lines.push(`The assistant's question has no answer (${at(last.step)}): ${inline(text, 400)}`);
  if (unanswered.length) return lines;
  const { verb, target } = summariseCall(last);
  const refused = isStop(last) ? ', which the user refused' : ', which was refused';
  const outcome = { ok: '', unknown: '', failed: ', which failed', rejected: refused }[last.outcome];
  return [...lines, `No reply followed the last call${outcome} (${at(last.step)}): ${inline(`${verb} ${target}`)}`];
}

/** A row of Worth a look. A failing check comes with the line most likely to say why. */
export function describeRow({ session, at }: Told, { kind, step, text }: Attention): string {
  const event = kind === 'check-failing' && liveEvents(session.events).find((each) => each.step === step);
  const error = event && errorLine(shellCallOf(event)?.output ?? null);
  return `${inline(text, 240)} (${at(step)})${error ? `. It printed ${inline(error)}` : ''}`;
}

const checksLeftOpen = (told: Told): string[] =>
  told.overview.attention
    .filter(({ kind }) => kind === 'check-failing' || kind === 'untested')
    .map((row) => describeRow(told, row));

function unfinishedTodos({ said, at }: Told): string[] {
  const list = said.filter(isToolCall).findLast((call) => call.kind === 'todo' && !wentWrong(call));
  if (list?.kind !== 'todo') return [];
  return list.todos
    .filter(({ status }) => status !== 'done')
    .map(
      ({ status, text }) =>
        `To-do ${status === 'active' ? 'in progress' : 'not started'} at ${at(list.step)}: ${inline(text)}`,
    );
}

/** A step that was left out may have been a commit, so only what follows the last of those counts. */
function uncommitted({ session, overview, at, path }: Told): string[] {
  const commit = overview.commits.at(-1)?.step ?? '0';
  const gap = session.events.findLast(isMarker)?.step ?? '0';
  const files = session.changes.filter((change) => {
    const name = projectPath(change.path, session.project);
    const isLater = change.steps.some((step) => compareSteps(step, commit) > 0 && compareSteps(step, gap) > 0);
    return name && !isGenerated(name) && isLater && isStillChanged(change);
  });
  if (!files.length) return [];
  const names = files.slice(0, NAMED_FILES).map((file) => path(file.path));
  const rest = files.length > NAMED_FILES ? ` and ${plural(files.length - NAMED_FILES, 'more file')}` : '';
  const since = commit === '0' ? '' : ` The last was at ${at(commit)}.`;
  return [`No commit was seen after the changes to ${names.join(', ')}${rest}.${since}`];
}

/** What stands between the last commit and a result from CI. */
function undelivered({ session, overview, at }: Told): string[] {
  const live = liveEvents(session.events);
  const commit = overview.commits.at(-1);
  const mayPush = (event: SessionEvent): boolean =>
    isMarker(event) || isPush(event) || pullRequestTitle(event) !== null;
  if (commit && !live.some((event) => compareSteps(event.step, commit.step) >= 0 && mayPush(event)))
    return [`No push was seen after the last commit (${at(commit.step)}).`];
  const ci = overview.checks.findLast(({ kind }) => kind === 'ci');
  return ci?.verdict === 'unknown' ? [`The last look at CI gave no clear result (${at(ci.step)}).`] : [];
}

export function stillOpen(told: Told): Item[] {
  const lines = [
    ...ending(told),
    ...checksLeftOpen(told),
    ...uncommitted(told),
    ...undelivered(told),
    ...unfinishedTodos(told),
  ];
  if (lines.length) return lines.map((line) => ({ text: `- ${line}` }));
  return [
    { text: 'No unanswered request or question, failing check, uncommitted change or unfinished to-do was seen.' },
  ];
}
