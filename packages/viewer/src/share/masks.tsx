import { oneLine, plural, type Session } from '@vibe-replay/model';
import { describeMasked, masksIn, placesOf } from '@vibe-replay/privacy';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { IconButton } from '../controls/icon.tsx';
import { Paged } from '../controls/paged.tsx';
import { useSession } from '../data/context.ts';
import { StepLink, StepLinks } from '../shell/step-link.tsx';
import { useCopy } from './copy.ts';

function OwnMask({ text, sessions }: { text: string; sessions: Session[] }): JSX.Element {
  const copy = useCopy();
  const { number } = useSession();
  const places = useMemo(() => sessions.map((session) => placesOf(session, text)), [sessions, text]);
  const { steps = [], isElsewhere } = places[number] ?? {};
  const others = places.filter((each, index) => index !== number && (each.steps.length || each.isElsewhere)).length;
  const [isAttached, setAttached] = useState(false);
  useEffect(() => {
    // A part that cannot be read is reported above the views.
    copy.attachment?.load().then(
      (texts) => setAttached(placesOf(texts, text).isElsewhere),
      () => {},
    );
  }, [copy, text]);
  const where = others ? `in ${plural(others, 'other session')}` : (isElsewhere || isAttached) && 'outside the steps';
  return (
    <li>
      <code>{oneLine(text, 200)}</code>
      {steps.length > 0 && <StepLinks steps={steps} />}
      {(others > 0 || !steps.length) && <span class={where ? 'muted' : 'failed'}>{where || 'Not found'}</span>}
      <IconButton icon="cross" label={`Do not mask ${oneLine(text, 40)}`} onClick={() => copy.toggleMask(text)} />
    </li>
  );
}

/** What the reader masks, and what was masked before the file reached them. */
export function Masks({ whole, sessions }: { whole: Session; sessions: Session[] }): JSX.Element {
  const copy = useCopy();
  const field = useRef<HTMLInputElement>(null);
  const earlier = useMemo(() => masksIn(whole), [whole]);
  const type = (text: string): void => {
    copy.typedMask.value = text;
  };
  // Esc discards what was typed. Every other way out of the panel masks it.
  useLayoutEffect(() => {
    field.current?.closest('dialog')?.addEventListener('cancel', () => type(''));
    return copy.addTypedMask;
  }, [copy]);
  return (
    <section>
      <h3>Mask</h3>
      <div class="field-row">
        <input
          ref={field}
          class="field"
          aria-label="Text to mask"
          placeholder="Type, or select in the page"
          autocomplete="off"
          spellcheck={false}
          value={copy.typedMask.value}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && copy.addTypedMask()}
        />
        <button type="button" class="button" onClick={copy.addTypedMask}>
          Mask
        </button>
      </div>
      <ul class="share-list">
        {copy.masks.value.map((each) => (
          <OwnMask key={each} text={each} sessions={sessions} />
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
                    <code>{copy.mask.value(context)}</code> <StepLink step={step} />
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
