import { isUnresolved, type Overview, plural, type Task, type Trouble, taskAt } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Icon } from '../controls/icon.tsx';
import { useSession } from '../data/context.ts';

const byTask = new WeakMap<Overview, Trouble[][]>();

/** The trouble that each task has some part of. */
export function troubleIn(overview: Overview, index: number): Trouble[] {
  if (!byTask.has(overview)) {
    const lists = overview.tasks.map((): Trouble[] => []);
    for (const trouble of overview.trouble) {
      for (const task of new Set(trouble.steps.map((step) => taskAt(overview.tasks, step)))) lists[task]?.push(trouble);
    }
    byTask.set(overview, lists);
  }
  return byTask.get(overview)?.[index] ?? [];
}

const CHECK_WORDS = { test: 'tests failed', lint: 'lint failed', build: 'build failed', commit: 'commit failed' };
const WORDS = { stopped: 'stopped', editsMissed: 'edits missed', apiError: 'API error' };

export const wordFor = (trouble: Trouble): string =>
  trouble.kind === 'struggle' ? CHECK_WORDS[trouble.check] : WORDS[trouble.kind];

/** A task's number, title, size and trouble, as the outline and the overview both show them. */
export function TaskLabel({ index }: { index: number }): JSX.Element {
  const { overview } = useSession().entry;
  const { title, calls } = overview.tasks[index] as Task;
  const trouble = troubleIn(overview, index);
  return (
    <>
      <span class="number">{index + 1}</span>
      <span>
        <span class="clamped">{title}</span>
        <span class="task-facts">
          {calls > 0 && <span class="muted">{plural(calls, 'call')}</span>}
          {trouble.length > 0 && (
            <span class={trouble.some(isUnresolved) ? 'failed' : 'stopped'}>
              <Icon name="warning" /> {[...new Set(trouble.map(wordFor))].join(', ')}
            </span>
          )}
        </span>
      </span>
    </>
  );
}
