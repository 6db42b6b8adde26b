import type { JSX } from 'preact';
import type { Reader } from '../replay/reader.ts';
import type { Row } from '../replay/rows.ts';
import { IconButton } from '../shell/icon.tsx';
import { toast } from '../shell/toast.tsx';
import { useCopy } from './copy.ts';

export const stepsOfRow = (reader: Reader, { at, count }: Row): string[] =>
  reader.index.value.steps.slice(at, at + count);

/** What can be done with the current step, by button or by key. */
export function useStepActions(reader: Reader): { comment(): void; toggleDropped(): void; continueHere(): void } {
  const copy = useCopy();
  const { number } = reader.session;
  return {
    comment() {
      const step = reader.current.value?.step;
      if (!step) return;
      if (reader.current.value?.kind !== 'event') reader.reveal(step);
      copy.comments.compose(number, step);
    },
    continueHere() {
      const row = reader.current.value;
      if (row) reader.continuing.value = stepsOfRow(reader, row).at(-1) ?? row.step;
    },
    toggleDropped() {
      const row = reader.current.value;
      if (!row) return;
      const steps = stepsOfRow(reader, row);
      const { droppedSteps } = copy.choicesOf(number);
      const drops = !droppedSteps.includes(row.step);
      copy.choose(number, {
        droppedSteps: [...droppedSteps.filter((step) => !steps.includes(step)), ...(drops ? steps : [])],
      });
      if (drops) toast('Left out of the copy that Share saves');
    },
  };
}

export function StepActions({ reader }: { reader: Reader }): JSX.Element {
  const { comment, toggleDropped, continueHere } = useStepActions(reader);
  const isDropped = useCopy()
    .choicesOf(reader.session.number)
    .droppedSteps.includes(reader.current.value?.step ?? '');
  return (
    <div class="step-actions">
      <IconButton icon="comment" label="Comment" tabIndex={-1} onClick={comment} />
      <IconButton
        icon={isDropped ? 'abandoned' : 'hide'}
        label={isDropped ? 'Put back in the copy' : 'Leave out of the copy'}
        tabIndex={-1}
        onClick={toggleDropped}
      />
      <IconButton icon="shell" label="Continue from here" tabIndex={-1} onClick={continueHere} />
    </div>
  );
}
