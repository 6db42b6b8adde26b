import { isMarker } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { IconButton } from '../controls/icon.tsx';
import { toast } from '../controls/toast.tsx';
import type { Reader } from '../replay/reader.ts';
import type { Row } from '../replay/rows.ts';
import { type Copy, useCopy } from './copy.ts';

export const stepsOfRow = (reader: Reader, { at, count }: Row): string[] =>
  reader.index.value.steps.slice(at, at + count);

/** The steps that the reader left out, and for which the current row stands. */
function droppedAt(reader: Reader, copy: Copy): string[] {
  const row = reader.current.value;
  const event = row && reader.session.eventAt(row.at);
  if (!event || !isMarker(event)) return [];
  return copy.droppedWithin(reader.session.number, event.step, event.span?.lastStep ?? event.step);
}

/** What can be done with the current step, by button or by key. */
export function useStepActions(reader: Reader): { comment(): void; toggleDropped(): void; continueHere(): void } {
  const copy = useCopy();
  const { number } = reader.session;
  return {
    comment() {
      const row = reader.current.value;
      const event = row && reader.session.eventAt(row.at);
      if (!event) return;
      if (row.kind !== 'event') reader.reveal(row.step);
      copy.comments.compose(number, event.id, row.step);
    },
    continueHere() {
      const row = reader.current.value;
      if (row) reader.continuing.value = stepsOfRow(reader, row).at(-1) ?? row.step;
    },
    async toggleDropped() {
      const row = reader.current.value;
      if (!row) return;
      const { droppedSteps } = copy.choicesOf(number);
      const restored = droppedAt(reader, copy);
      if (restored.length)
        return copy.choose(number, { droppedSteps: droppedSteps.filter((step) => !restored.includes(step)) });
      copy.choose(number, { droppedSteps: [...new Set([...droppedSteps, ...stepsOfRow(reader, row)])] });
      // A replay that cannot be read is reported above the views.
      const fault = (await copy.loadResults().catch(() => []))[number]?.fault;
      if (fault) copy.choose(number, { droppedSteps });
      toast(fault ?? 'Left out of this page and of all that you save');
    },
  };
}

export function StepActions({ reader }: { reader: Reader }): JSX.Element {
  const { comment, toggleDropped, continueHere } = useStepActions(reader);
  const isDropped = droppedAt(reader, useCopy()).length > 0;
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
