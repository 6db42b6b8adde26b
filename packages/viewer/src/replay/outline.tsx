import { accountsOf, flagsOf, positionAt, type TaskAccount, taskAt } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { SideList, SideMenu } from '../shell/side-list.tsx';
import type { Reader } from './reader.ts';
import { TaskLabel } from './task-label.tsx';

const currentStep = (reader: Reader): string => reader.current.value?.step ?? '1';

const currentTask = (reader: Reader): number => taskAt(reader.session.entry.overview.tasks, currentStep(reader));

/** A task, or one of the open task's turns. */
type Item = { step: string } & ({ task: TaskAccount; number: number } | { text: string });

/** The tasks, of which the current one is open to its turns. A turn that starts the task has the task's own row. */
export function Outline({ reader }: { reader: Reader }): JSX.Element {
  const tasks = accountsOf(reader.session.entry.overview);
  const open = currentTask(reader);
  const items = useMemo(
    () =>
      tasks.flatMap((task, index): Item[] => [
        { step: task.step, task, number: index + 1 },
        ...(index === open && task.turns.length > 1 ? task.turns.filter(({ step }) => step !== task.step) : []),
      ]),
    [tasks, open],
  );
  const current = positionAt(items, currentStep(reader), ({ step }) => step);
  return (
    <SideList
      label="Tasks"
      count={items.length}
      current={Math.max(0, current)}
      onChoose={(index) => reader.goToTask(items[index]?.step ?? '1')}
    >
      {(index) => {
        const item = items[index];
        return item && ('task' in item ? <TaskLabel {...item} /> : <span class="turn">{item.text}</span>);
      }}
    </SideList>
  );
}

/** The outline on a phone. */
export function TaskMenu({ reader }: { reader: Reader }): JSX.Element {
  const tasks = accountsOf(reader.session.entry.overview);
  return (
    <SideMenu
      label="Task"
      count={tasks.length}
      current={currentTask(reader)}
      onChoose={(index) => reader.goToTask(tasks[index]?.step ?? '1')}
    >
      {(index) => {
        const [flag] = flagsOf(tasks[index]?.trouble ?? []);
        return `${index + 1}. ${tasks[index]?.title}${flag ? ` (${flag.text})` : ''}`;
      }}
    </SideMenu>
  );
}
