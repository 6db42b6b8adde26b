import { flagsOf, plural, type TaskAccount } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Flag } from '../overview/trouble.tsx';

/** A task's number, title, size and trouble, for the side list. */
export function TaskLabel({ task, number }: { task: TaskAccount; number: number }): JSX.Element {
  return (
    <>
      <span class="number">{number}</span>
      <span>
        <span class="clamped">{task.title}</span>
        <span class="task-facts">
          {task.turns.length > 1 && <span class="muted">{plural(task.turns.length, 'turn')}</span>}
          {task.calls > 0 && <span class="muted">{plural(task.calls, 'call')}</span>}
          {flagsOf(task.trouble).map((flag) => (
            <Flag key={flag.text} {...flag} />
          ))}
        </span>
      </span>
    </>
  );
}
