import { copyLink } from '../controls/copy.tsx';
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
  const task = (direction: 1 | -1) => moving(() => reader.moveByTask(direction));
  const trouble = (direction: 1 | -1) => moving(() => reader.moveByTrouble(direction));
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
    Home: moving(() => reader.jumpTo(0)),
    End: moving(() => reader.jumpTo(Number.POSITIVE_INFINITY)),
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
