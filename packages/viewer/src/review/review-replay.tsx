import { mainStep, oneLine } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { IconButton } from '../controls/icon.tsx';
import type { Reader } from '../replay/reader.ts';
import { ReplayView } from '../replay/replay-view.tsx';
import { TaskLabel } from '../replay/task-label.tsx';
import type { Search } from '../search/search.ts';
import { useKeys } from '../shell/keys.ts';
import { isNarrow } from '../shell/narrow.ts';
import { hashOf, navigate } from '../shell/route.ts';
import { SideList, SideMenu } from '../shell/side-list.tsx';
import { useReview } from './review-data.ts';

/** The tasks of every session, numbered as in the Overview and the diff. */
function AllTasks({ reader }: { reader: Reader }): JSX.Element {
  const { tasks } = useReview();
  const at = mainStep(reader.current.value?.step ?? '1');
  const own = tasks.filter(({ session }) => session === reader.session.number);
  const current = ((own.findLast(({ step }) => Number(step) <= at) ?? own[0])?.number ?? 1) - 1;
  const choose = (index: number): void => {
    const task = tasks[index];
    if (task?.session === reader.session.number) reader.goToTask(task.step);
    else if (task) navigate(hashOf({ step: task.step, session: task.session }));
  };
  if (isNarrow())
    return (
      <SideMenu label="Task" count={tasks.length} current={current} onChoose={choose}>
        {(index) => `${index + 1}. ${tasks[index]?.title}`}
      </SideMenu>
    );
  return (
    <SideList label="Tasks" count={tasks.length} current={current} onChoose={choose}>
      {(index) => tasks[index] && <TaskLabel task={tasks[index]} number={index + 1} />}
    </SideList>
  );
}

/** The steps behind the range, one session at a time. */
export function ReviewReplay({ reader, search }: { reader: Reader; search: Search }): JSX.Element {
  const { sessions } = useReview();
  const { number, entry } = reader.session;
  const { assistant, title, leftOut } = entry.header;
  const move = (by: number) => (): void => {
    if (number + by in sessions) navigate(hashOf({ view: 'replay', session: number + by }));
  };
  useKeys({ '[': move(-1), ']': move(1) });
  return (
    <>
      <nav class="session-bar" aria-label="Sessions">
        <p>
          <strong>
            {sessions.length > 1 && `Session ${number + 1} of ${sessions.length} · `}
            {assistant}
          </strong>{' '}
          {oneLine(title, 200)}
        </p>
        {leftOut.length > 0 && <span class="muted wide-only">An excerpt: markers show what was left out</span>}
        {sessions.length > 1 && [
          <IconButton icon="previous" label="Previous session" disabled={number === 0} onClick={move(-1)} />,
          <IconButton icon="next" label="Next session" disabled={number === sessions.length - 1} onClick={move(1)} />,
        ]}
      </nav>
      <ReplayView reader={reader} search={search} tasks={<AllTasks reader={reader} />} />
    </>
  );
}
