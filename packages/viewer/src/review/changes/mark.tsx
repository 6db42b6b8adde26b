import type { LineRange } from '@vibe-replay/model/review';
import type { JSX } from 'preact';
import { useReview } from '../review-data.ts';

type Origin = 'written' | 'committed' | 'unknown';

export const originOf = ({ evidence }: LineRange): Origin =>
  !evidence ? 'unknown' : evidence === 'commit' ? 'committed' : 'written';

/** A task's number, in brackets where it only committed the lines, or a question mark. */
export function Mark({ origin, task }: { origin: Origin; task?: number }): JSX.Element {
  const who = task ? `task ${task}` : 'a session';
  const label = { written: `Written by ${who}`, committed: `Only committed by ${who}`, unknown: 'No known session' }[
    origin
  ];
  const sign = { written: task ?? '•', committed: `(${task ?? '•'})`, unknown: '?' }[origin];
  return <span class={`mark ${origin}`} role="img" aria-label={label} title={label} data-sign={sign} />;
}

export const MarkOf = ({ range }: { range: LineRange }): JSX.Element => (
  <Mark origin={originOf(range)} task={useReview().taskOf(range)?.number} />
);

export const Legend = (): JSX.Element => (
  <ul class="legend caption">
    <li>
      <Mark origin="written" task={1} /> Task 1 wrote these lines
    </li>
    <li>
      <Mark origin="committed" task={1} /> It only committed them
    </li>
    <li>
      <Mark origin="unknown" /> From no known session
    </li>
  </ul>
);
