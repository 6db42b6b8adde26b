import { type SessionEvent, summariseCall, type Task, taskAt, wentWrong } from '@vibe-replay/model';

/** A stretch of the session, told by a few of its steps. */
export interface Scene {
  task: number;
  lastTask: number;
  /** Positions among the main thread's events. */
  shown: number[];
}

const SCENES = 4;
const ROWS = 6;

/** How much a step says about what happened. */
function weightOf(event: SessionEvent): number {
  if (event.type === 'prompt') return 6;
  if (event.type === 'notice') return event.kind === 'info' || event.kind === 'automated' ? 0 : 3;
  if (event.type !== 'tool') return event.type === 'reply' || event.type === 'command' ? 3 : 0;
  if (event.kind === 'edit' || (event.kind === 'shell' && summariseCall(event).result)) return 5;
  return wentWrong(event) || event.kind === 'agent' ? 4 : event.kind === 'todo' ? 1 : 2;
}

/** `items` in `count` runs of nearly one length. */
export function divide<Item>(items: Item[], count: number): Item[][] {
  const runs = Math.min(count, items.length);
  const edge = (index: number): number => Math.floor((index * items.length) / runs);
  return Array.from({ length: runs }, (_, index) => items.slice(edge(index), edge(index + 1)));
}

const kindOf = (event: SessionEvent): string => (event.type === 'tool' ? event.kind : event.type);

/** Scenes that span the session, each from the one task that fills most of its stretch. */
export function scenesOf(events: SessionEvent[], tasks: Task[]): Scene[] {
  const steps = events
    .map((event, position) => ({ event, position, weight: weightOf(event), task: taskAt(tasks, event.step) }))
    .filter(({ weight }) => weight);
  return divide(steps, Math.min(SCENES, Math.ceil(steps.length / ROWS))).map((stretch) => {
    const sizes = new Map<number, number>();
    for (const { task } of stretch) sizes.set(task, (sizes.get(task) ?? 0) + 1);
    const [largest, size = 0] = [...sizes].sort((a, b) => b[1] - a[1])[0] ?? [];
    const candidates = size < ROWS ? stretch : stretch.filter(({ task }) => task === largest);
    // A kind of step counts for less each time it is shown, so that a scene is not six edits.
    const seen: string[] = [];
    const worth = ({ event, weight }: (typeof steps)[number]): number =>
      weight - 1.5 * seen.filter((kind) => kind === kindOf(event)).length;
    const shown = divide(candidates, ROWS).map((run) => {
      const best = run.reduce((a, b) => (worth(b) > worth(a) ? b : a));
      seen.push(kindOf(best.event));
      return best.position;
    });
    return { task: candidates[0]?.task ?? 0, lastTask: candidates.at(-1)?.task ?? 0, shown };
  });
}
