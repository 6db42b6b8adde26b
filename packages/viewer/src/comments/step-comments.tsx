import { type SessionEvent, threadsOf } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { TabIndex, useSession } from '../data/context.ts';
import { focusSteps } from '../replay/replay-keys.ts';
import { useCopy } from '../share/copy.ts';
import { ThreadView } from './thread.tsx';

function Composer({ event, label }: { event: string; label: string }): JSX.Element {
  const { comments } = useCopy();
  const { text, author, composing } = comments;
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    // Focusing again when the row comes back would pull the reader to it.
    if (!composing.value || composing.value.hasHadFocus) return;
    composing.value.hasHadFocus = true;
    field.current?.focus();
  });
  const close = (): void => {
    composing.value = null;
    focusSteps();
  };
  const post = (): void => {
    if (!text.value.trim()) return;
    comments.post(event);
    focusSteps();
  };
  const onKeyDown = (key: KeyboardEvent): void => {
    if (key.key === 'Escape') close();
    if (key.key !== 'Enter' || !(key.ctrlKey || key.metaKey || key.target !== field.current)) return;
    key.preventDefault();
    post();
  };
  const setAuthor = (name: string): void => {
    author.value = name;
  };
  return (
    <div class="composer">
      <textarea
        ref={field}
        class="field"
        aria-label={label}
        placeholder={label}
        value={text.value}
        onInput={(input) => comments.type(input.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="field-row">
        <input
          class="field"
          aria-label="Your name"
          placeholder="Your name"
          value={author.value}
          onInput={(input) => setAuthor(input.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <button type="button" class="button" onClick={close}>
          Close
        </button>
        <button type="button" class="button primary" disabled={!text.value.trim()} onClick={post}>
          Add
        </button>
      </div>
    </div>
  );
}

/** The threads on the steps that a row stands for, the first of which is `event`. */
export function StepComments({ steps, event }: { steps: string[]; event: SessionEvent }): JSX.Element {
  const { comments } = useCopy();
  const { number } = useSession();
  const tabIndex = useContext(TabIndex);
  const composing = comments.composing.value;
  const here = composing?.session === number && steps.includes(composing.step) ? composing : null;
  return (
    <>
      {threadsOf(comments.of(number).filter(({ step }) => steps.includes(step))).map((thread) => {
        const [first] = thread;
        const id = first.replyTo ?? first.id;
        return (
          <ThreadView key={id} thread={thread}>
            {here?.replyTo === id ? (
              <Composer event={first.event} label="Reply" />
            ) : (
              <button
                type="button"
                class="text-button"
                tabIndex={tabIndex}
                onClick={() => comments.compose(number, first.step, id)}
              >
                Reply
              </button>
            )}
          </ThreadView>
        );
      })}
      {here?.replyTo === null && here.step === event.step && (
        <div class="thread">
          <Composer event={event.id} label={`Comment on step ${event.step}`} />
        </div>
      )}
    </>
  );
}
