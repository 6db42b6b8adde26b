import { oneLine, plural, type Session } from '@vibe-replay/model';
import { describeMasked, masksIn, placesOf } from '@vibe-replay/privacy';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { IconButton } from '../shell/icon.tsx';
import { Paged } from '../shell/paged.tsx';
import { StepLink, StepLinks } from '../shell/step-link.tsx';
import { toggled, useCopy } from './copy.ts';

function OwnMask({ text, whole }: { text: string; whole: Session }): JSX.Element {
  const { masks } = useCopy();
  const { steps, isElsewhere } = useMemo(() => placesOf(whole, text), [whole, text]);
  const remove = (): void => {
    masks.value = toggled(masks.value, text);
  };
  return (
    <li>
      <code>{oneLine(text, 200)}</code>
      {steps.length > 0 ? (
        <StepLinks steps={steps} />
      ) : (
        <span class={isElsewhere ? 'muted' : 'failed'}>
          {isElsewhere ? 'outside the steps' : 'Not found. Try a part without formatting.'}
        </span>
      )}
      <IconButton icon="cross" label={`Do not mask ${oneLine(text, 40)}`} onClick={remove} />
    </li>
  );
}

/** What the reader masks, and what was masked before the file reached them. */
export function Masks({ whole }: { whole: Session }): JSX.Element {
  const copy = useCopy();
  const [text, setText] = useState('');
  const earlier = useMemo(() => masksIn(whole), [whole]);
  const add = (): void => {
    copy.addMask(text);
    setText('');
  };
  return (
    <section>
      <h3>Mask</h3>
      <div class="field-row">
        <input
          class="field"
          aria-label="Text to mask"
          placeholder="Type, or select in the page"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && add()}
          onBlur={add}
        />
        <button type="button" class="button" onClick={add}>
          Mask
        </button>
      </div>
      <ul class="share-list">
        {copy.masks.value.map((each) => (
          <OwnMask key={each} text={each} whole={whole} />
        ))}
      </ul>
      <p class={whole.masked ? 'caption' : 'caption stopped'}>
        {whole.masked ? describeMasked(whole.masked) : 'Nothing was masked: this file may hold secrets.'}
      </p>
      {earlier.length > 0 && (
        <details>
          <summary>Already masked in {plural(earlier.length, 'place')}</summary>
          <Paged items={earlier} first={8} noun="places">
            {(items) => (
              <ul class="share-list">
                {items.map(({ step, context }) => (
                  <li key={step + context}>
                    <code>{context}</code> <StepLink step={step} />
                  </li>
                ))}
              </ul>
            )}
          </Paged>
        </details>
      )}
    </section>
  );
}
