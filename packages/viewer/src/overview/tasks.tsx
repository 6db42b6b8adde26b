import {
  baseName,
  describeSequel,
  flagsOf,
  followUpsAround,
  formatDuration,
  formatUsd,
  gistOf,
  isTitledByRequest,
  plainText,
  plural,
  type Quote,
  questionOf,
  type TaskAccount,
} from '@vibe-replay/model';
import type { ComponentChildren, JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { Icon } from '../controls/icon.tsx';
import { Paged } from '../controls/paged.tsx';
import { Printing } from '../data/context.ts';
import { hashOf } from '../shell/route.ts';
import { StepLink } from '../shell/step-link.tsx';
import { Counts } from '../text/line-counts.tsx';
import type { InSession } from './answer.tsx';
import { Commits, Decisions, FollowUps } from './lists.tsx';
import { Quoted } from './quoted.tsx';
import { Flag, TroubleList } from './trouble.tsx';

/** A longer list starts with only what was asked. */
const TASKS_WITH_GIST = 15;
const NAMED_FILES = 12;

/** `more` follows the task's own facts. */
export type ListedTask = InSession<TaskAccount> & { more?: ComponentChildren };

interface Props {
  task: ListedTask;
}

const row = (label: string, value: ComponentChildren): ComponentChildren =>
  !!value && [<dt>{label}</dt>, <dd>{value}</dd>];

const others = ({ length }: unknown[]): ComponentChildren =>
  length > 1 && <span class="muted">and {length - 1} more</span>;

function Facts({ task }: Props): JSX.Element {
  const { step, lastStep, commits, files, lines, session } = task;
  const commit = commits.at(-1);
  return (
    <p class="evidence">
      <a class="step-link" href={hashOf({ step, session })}>
        {step === lastStep ? `step ${step}` : `steps ${step}–${lastStep}`}
      </a>
      {commit && (
        <StepLink step={commit.step} session={session}>
          {commits.length === 1 && commit.sha ? (
            <code>{commit.sha.slice(0, 7)}</code>
          ) : (
            plural(commits.length, 'commit')
          )}
        </StepLink>
      )}
      {files.length > 0 && (
        <span>
          {plural(files.length, 'file')} {lines && <Counts lines={lines} />}
        </span>
      )}
      {task.more}
      {flagsOf(task.trouble).map((flag) => (
        <StepLink key={flag.text} step={flag.step} session={session}>
          <Flag {...flag} />
        </StepLink>
      ))}
    </p>
  );
}

/** A line for each part of the task, which leads to its step. */
function Gist({ task, isBrief }: Props & { isBrief: boolean }): JSX.Element {
  const { asked, decided, result, session } = task;
  const { earlier, later } = followUpsAround(task, result);
  const [decision] = decided;
  const line = (step: string, content: ComponentChildren): JSX.Element => (
    <StepLink step={step} session={session}>
      {content}
    </StepLink>
  );
  const quote = (step: string, text: string): JSX.Element => line(step, <span class="clamped">{text}</span>);
  const prompts = (items: Quote[]): ComponentChildren => {
    const [first] = items;
    return !isBrief && first && line(first.step, [<span class="question">{gistOf(first)}</span>, others(items)]);
  };
  return (
    <dl class="task-parts gist">
      {row('Asked', asked && !isTitledByRequest(task) && quote(asked.step, gistOf(asked)))}
      {row('Then', prompts(earlier))}
      {row(
        'Decided',
        !isBrief &&
          decision &&
          line(decision.step, [
            <span class="question muted">{questionOf(decision)}</span>,
            <span class="chosen">→ {decision.answer}</span>,
            others(decided),
          ]),
      )}
      {row('Result', !isBrief && result && quote(result.step, gistOf(result)))}
      {row('Later', prompts(later))}
    </dl>
  );
}

function Whole({ task }: Props): JSX.Element {
  const { asked, decided, result, commits, trouble, files, session } = task;
  const { earlier, later } = followUpsAround(task, result);
  const named = files.slice(0, NAMED_FILES).map((file, index) => [
    index > 0 && ', ',
    <a class="quiet-link" href={hashOf({ file, session })}>
      <code>{plainText(baseName(file))}</code>
    </a>,
  ]);
  const sequel = result ? describeSequel(result, task.callsAfterResult, task) : '';
  return (
    <dl class="task-parts">
      {row('Asked', asked && <Quoted quote={asked} lines={8} session={session} typed />)}
      {row('Then', earlier.length && <FollowUps items={earlier} session={session} />)}
      {row('Decided', decided.length && <Decisions items={decided} session={session} />)}
      {row('Result', result && <Quoted quote={result} lines={8} session={session} note={sequel} />)}
      {row('Later', later.length && <FollowUps items={later} session={session} />)}
      {row('Trouble', trouble.length && <TroubleList items={trouble} session={session} />)}
      {row('Commits', commits.length && <Commits items={commits} session={session} />)}
      {row('Files', files.length && [named, files.length > NAMED_FILES && ` and ${files.length - NAMED_FILES} more`])}
    </dl>
  );
}

interface ItemProps extends Props {
  number: number;
  isBrief: boolean;
  startsOpen: boolean;
}

function TaskItem({ task, number, isBrief, startsOpen }: ItemProps): JSX.Element {
  const [open, setOpen] = useState(useContext(Printing) || startsOpen);
  const { title, activeMs, costUsd } = task;
  return (
    <li class="task">
      <h3>
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <span class="number">
            <Icon name={open ? 'down' : 'next'} /> {number}
          </span>{' '}
          {title}
        </button>
      </h3>
      <p class="task-effort">
        <span>{!!activeMs && formatDuration(activeMs)}</span> <span>{!!costUsd && formatUsd(costUsd)}</span>
      </p>
      <Facts task={task} />
      {open ? <Whole task={task} /> : <Gist task={task} isBrief={isBrief} />}
    </li>
  );
}

/** Numbered tasks, each of which opens to all that is known of it. */
export const Tasks = ({ tasks, startOpen = false }: { tasks: ListedTask[]; startOpen?: boolean }): JSX.Element => (
  <section class="tasks" aria-label="Tasks">
    <h2>{plural(tasks.length, 'task')}</h2>
    <Paged items={tasks} first={30} noun="tasks">
      {(shown, offset) => (
        <ol>
          {shown.map((task, index) => (
            <TaskItem
              key={`${task.session} ${task.step}`}
              task={task}
              number={offset + index + 1}
              isBrief={tasks.length > TASKS_WITH_GIST}
              startsOpen={startOpen}
            />
          ))}
        </ol>
      )}
    </Paged>
  </section>
);
