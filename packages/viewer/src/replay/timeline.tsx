import { isUnresolved, mainStep } from '@vibe-replay/model';
import { MARKS } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { leaveWayBack } from '../shell/route.ts';
import type { Reader } from './reader.ts';

/** Marks are drawn in this many columns, however long the session. */
const COLUMNS = 400;

/** One path of vertical strokes. */
function strokes(steps: number[], last: number, top: number, height: number): string {
  const columns = new Set(steps.map((step) => Math.round(((step - 1) / Math.max(1, last - 1)) * COLUMNS)));
  return [...columns].map((x) => `M${x} ${top}v${height}`).join('');
}

export function Timeline({ reader }: { reader: Reader }): JSX.Element {
  const index = reader.index.value;
  const last = mainStep(index.steps.at(-1) ?? '1');
  const step = mainStep(reader.current.value?.step ?? '1');
  const marks = useMemo(() => {
    const marked = (mark: string): number[] =>
      index.steps.filter((each, at) => index.marks[at] === mark && !each.includes('.')).map(mainStep);
    const trouble = (unresolved: boolean): number[] =>
      reader.session.entry.overview.trouble
        .filter((each) => isUnresolved(each) === unresolved)
        .flatMap(({ steps }) => steps.map(mainStep));
    const worthALook = reader.session.entry.overview.attention.map((row) => mainStep(row.step));
    // Trouble and what is worth a look stand above the line; every failure has a small mark below it.
    const tasks = reader.session.entry.overview.tasks.slice(1).map((task) => mainStep(task.step));
    return (
      <svg viewBox={`0 0 ${COLUMNS} 32`} preserveAspectRatio="none" aria-hidden="true">
        {tasks.length < COLUMNS / 4 && <path class="task-marks" d={strokes(tasks, last, 13, 6)} />}
        <path class="muted" d={strokes([...marked(MARKS.failed), ...marked(MARKS.stopped)], last, 22, 3)} />
        <path class="stopped" d={strokes([...trouble(false), ...worthALook], last, 3, 8)} />
        <path class="failed" d={strokes(trouble(true), last, 3, 8)} />
      </svg>
    );
  }, [index, last, reader]);
  // A group is one row for several steps, so the arrow keys move by rows or they would never leave it.
  const onKeyDown = (event: KeyboardEvent): void => {
    const by = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!by || event.altKey) return;
    event.preventDefault();
    reader.moveTo(reader.position.value + by, 'nearest');
  };
  return (
    <>
      <div class="timeline" style={{ '--done': (step - 1) / Math.max(1, last - 1) }}>
        {marks}
        <input
          type="range"
          aria-label="Timeline"
          aria-valuetext={`Step ${step} of ${last}`}
          min={1}
          max={last}
          value={step}
          onKeyDown={onKeyDown}
          onPointerDown={leaveWayBack}
          onInput={(event) => reader.scrubTo(event.currentTarget.value)}
        />
      </div>
      <span class="place" style={{ minWidth: `${String(last).length * 2 + 1}ch` }}>
        {step}/{last}
      </span>
    </>
  );
}
