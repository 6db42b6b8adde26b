import { taskAt } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { SideList } from '../shell/side-list.tsx';
import type { Reader } from './reader.ts';
import { TaskLabel, troubleIn, wordFor } from './task-label.tsx';

const currentTask = (reader: Reader): number =>
  taskAt(reader.session.entry.overview.tasks, reader.current.value?.step ?? '1');

export function Outline({ reader }: { reader: Reader }): JSX.Element {
  const { tasks } = reader.session.entry.overview;
  return (
    <SideList
      label="Tasks"
      count={tasks.length}
      current={currentTask(reader)}
      onChoose={(index) => reader.scrubTo(tasks[index]?.step ?? '1')}
    >
      {(index) => <TaskLabel index={index} />}
    </SideList>
  );
}

/** A phone's menu holds this many tasks on either side of the current one. */
const MENU_REACH = 200;

/** The outline on a phone. */
export function TaskMenu({ reader }: { reader: Reader }): JSX.Element {
  const { overview } = reader.session.entry;
  const current = currentTask(reader);
  return (
    <select
      aria-label="Task"
      value={overview.tasks[current]?.step}
      onChange={(event) => reader.scrubTo(event.currentTarget.value)}
    >
      {overview.tasks.map(({ step, title }, index) => {
        const [trouble] = troubleIn(overview, index);
        return (
          Math.abs(index - current) <= MENU_REACH && (
            <option key={step} value={step}>
              {index + 1}. {title} {trouble && `(${wordFor(trouble)})`}
            </option>
          )
        );
      })}
    </select>
  );
}
