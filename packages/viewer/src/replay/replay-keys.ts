import { copyLink } from '../controls/copy.tsx';
import { toast } from '../controls/toast.tsx';
import { useStepActions } from '../share/step-actions.tsx';
import { useKeys } from '../shell/keys.ts';
import { FILTERS } from './filters.tsx';
import type { Reader } from './reader.ts';
import { STEP_LIST_ID } from './step-list.tsx';

export const focusSteps = (): void => document.getElementById(STEP_LIST_ID)?.focus({ preventScroll: true });

export function useReplayKeys(reader: Reader): void {
  // Focus follows, so that Enter acts on the new step rather than on a button left behind.
  const moving = (move: () => void) => (): void => {
    focusSteps();
    move();
  };
  const step = (by: number) => moving(() => reader.moveTo(reader.position.value + by, 'nearest'));
  const task = (direction: 1 | -1) =>
    moving(() => {
      const { tasks } = reader.session.entry.overview;
      const stops = tasks.length > 1 ? tasks : tasks.flatMap((only) => [only, ...only.turns]);
      const next = reader.nextAmong(
        stops.map((each) => each.step),
        direction,
      );
      if (next) reader.scrubTo(next);
    });
  const trouble = (direction: 1 | -1) =>
    moving(() => {
      const worthALook = reader.session.entry.overview.attention.flatMap((row) => [row.step, ...row.otherSteps]);
      const next = reader.nextAmong([...reader.trouble.value, ...worthALook], direction);
      if (next) reader.reveal(next);
      else toast(`No ${direction > 0 ? 'later' : 'earlier'} trouble`);
    });
  const { comment, toggleDropped, continueHere } = useStepActions(reader);
  useKeys({
    c: comment,
    x: toggleDropped,
    r: continueHere,
    j: step(1),
    k: step(-1),
    J: task(1),
    K: task(-1),
    t: trouble(1),
    T: trouble(-1),
    Home: moving(() => reader.moveTo(0, 'start')),
    End: moving(() => reader.moveTo(Number.POSITIVE_INFINITY, 'start')),
    f: moving(() =>
      reader.setFilter(
        FILTERS[FILTERS.findIndex(([filter]) => filter === reader.filter.value) + 1]?.[0] ?? 'everything',
      ),
    ),
    Enter: () => reader.toggle(reader.current.value),
    ' ': () => reader.togglePlaying(),
    '-': () => reader.playback.shiftSpeed(-1),
    '+': () => reader.playback.shiftSpeed(1),
    '=': () => reader.playback.shiftSpeed(1),
    y: () => copyLink(reader.current.value?.step),
  });
}
