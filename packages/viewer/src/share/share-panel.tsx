import { useSignal } from '@preact/signals';
import { compareSteps, isMarker, messageOf, oneLine, plural, type Session, turnsOf } from '@vibe-replay/model';
import { OMISSIONS, type Omission } from '@vibe-replay/privacy';
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { Dialog } from '../controls/dialog.tsx';
import { Paged } from '../controls/paged.tsx';
import { useSession } from '../data/context.ts';
import { route } from '../shell/route.ts';
import { StepLinks } from '../shell/step-link.tsx';
import { type Choices, toggled, useCopy } from './copy.ts';
import { Masks } from './masks.tsx';
import { SaveButton } from './save-button.tsx';

const OMISSION_LABELS: Record<Omission, string> = {
  thinking: 'Thinking',
  'tool-output': 'Tool output',
  images: 'Images',
  'file-contents': 'File contents',
};

interface Props {
  whole: Session;
  choices: Choices;
  choose(change: Partial<Choices>): void;
}

const MAX_SUGGESTED_TURNS = 200;
/** A suggestion shows far less of a prompt than this, so a name is masked before it is cut. */
const SUGGESTION_SOURCE = 2000;

function Steps({ whole, choices: { steps, droppedSteps }, choose }: Props): JSX.Element {
  const mask = useCopy().mask.value;
  const turns = useMemo(() => turnsOf(whole.events).slice(0, MAX_SUGGESTED_TURNS), [whole]);
  return (
    <section>
      <label>
        <h3>Steps</h3>
        <input
          class="field"
          list="turns"
          placeholder={`1-${whole.events.at(-1)?.step ?? 1}`}
          value={steps}
          onInput={(event) => choose({ steps: event.currentTarget.value })}
        />
      </label>
      <datalist id="turns">
        {turns.map(([first, ...rest]) => (
          <option key={first?.step} value={`${first?.step}-${(rest.at(-1) ?? first)?.step}`}>
            {first && 'text' in first && oneLine(mask(first.text.slice(0, SUGGESTION_SOURCE)), 60)}
          </option>
        ))}
      </datalist>
      {droppedSteps.length > 0 ? (
        <p class="caption">
          Without <StepLinks steps={droppedSteps.toSorted(compareSteps)} />.{' '}
          <button type="button" class="text-button" onClick={() => choose({ droppedSteps: [] })}>
            Put back
          </button>
        </p>
      ) : (
        <p class="caption">Ranges, such as 5-20, 31. Single steps can be left out in the Replay view.</p>
      )}
    </section>
  );
}

function LeaveOut({ whole, choices: { droppedImages }, choose }: Props): JSX.Element {
  const copy = useCopy();
  const omit = copy.omit.value;
  return (
    <section>
      <h3>Leave out</h3>
      <div class="checks">
        {OMISSIONS.map((kind) => (
          <label key={kind}>
            <input type="checkbox" checked={omit.includes(kind)} onChange={() => copy.toggleOmission(kind)} />
            {OMISSION_LABELS[kind]}
          </label>
        ))}
      </div>
      <Paged items={omit.includes('images') ? [] : whole.images} first={5} noun="images">
        {(images, offset) => (
          <div class="checks">
            {images.map(({ id, mediaType, data }, index) => (
              <label key={id}>
                <input
                  type="checkbox"
                  checked={droppedImages.includes(id)}
                  onChange={() => choose({ droppedImages: toggled(droppedImages, id) })}
                />
                <img src={`data:${mediaType};base64,${data}`} alt={`Attachment ${offset + index + 1}`} />
              </label>
            ))}
          </div>
        )}
      </Paged>
    </section>
  );
}

function describeCopy({ events, images, changes, comments }: Session): string {
  const steps = events.filter((event) => !isMarker(event));
  const counts: [number, string][] = [
    [steps.length, 'step'],
    [images.length, 'image'],
    [changes.filter(({ versions }) => versions).length, 'whole file'],
    [comments.length, 'comment'],
  ];
  return counts.flatMap(([count, noun]) => (count ? [plural(count, noun)] : [])).join(', ');
}

function Choosing({ whole, sessions }: { whole: Session; sessions: Session[] }): JSX.Element {
  const copy = useCopy();
  const { number } = useSession();
  const props = {
    whole,
    choices: copy.choicesOf(number),
    choose: (change: Partial<Choices>) => copy.choose(number, change),
  };
  const { session: result, fault } = copy.resultOf(whole, number);
  const others = sessions.length - 1;
  return (
    <>
      {!copy.attachment && (
        <section>
          <label>
            <h3>Title</h3>
            <input
              class="field"
              placeholder={result.title}
              value={props.choices.title}
              onInput={(event) => props.choose({ title: event.currentTarget.value })}
            />
          </label>
        </section>
      )}
      {(!copy.attachment || route.value.view === 'replay') && <Steps {...props} />}
      <LeaveOut {...props} />
      <Masks whole={whole} sessions={sessions} />
      <div class="dialog-end">
        <p class={fault ? 'failed' : 'muted'} role="status">
          {fault ?? describeCopy(result)}
          {!fault && others > 0 && `, and ${plural(others, 'other session')}`}
          {!fault && copy.replay.cipher && ', encrypted'}
        </p>
        <SaveButton disabled={!!fault} />
      </div>
    </>
  );
}

export function SharePanel({ onClose }: { onClose(): void }): JSX.Element {
  const copy = useCopy();
  const { number, replay } = useSession();
  const loaded = useSignal<Session[] | string>('Reading the whole session…');
  useEffect(() => {
    copy
      .loadWhole()
      .catch(messageOf)
      .then((sessions) => {
        loaded.value = sessions;
      });
  }, [copy, loaded]);
  const sessions = typeof loaded.value === 'string' ? [] : loaded.value;
  const whole = sessions[number];
  return (
    <Dialog title="Share a copy" onClose={onClose}>
      <div class="share">
        <p class="caption">
          What you leave out or mask goes from this page and from all that you save or print. The{' '}
          {replay.isServed ? 'session' : 'file'} itself stays as it is.
        </p>
        {whole ? <Choosing whole={whole} sessions={sessions} /> : <p role="status">{String(loaded.value)}</p>}
      </div>
    </Dialog>
  );
}
