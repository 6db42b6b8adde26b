import { type SessionEvent, threadsOf } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { TabIndex, useSession } from '../data/context.ts';
import { focusSteps } from '../replay/replay-keys.ts';
import { useCopy } from '../share/copy.ts';
import { StepLink } from '../shell/step-link.tsx';
import { ThreadView } from './thread.tsx';

function Composer({ label }: { label: string }): JSX.Element {
  const { comments } = useCopy();
  const { composing } = comments;
  const text = composing.value?.text ?? '';
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    // Focusing again when the row comes back would pull the reader to it.
    if (comments.wantsFocus) field.current?.focus();
    comments.wantsFocus = false;
  });
  const close = (): void => {
    composing.value = null;
    focusSteps();
  };
  const post = (): void => {
    if (!text.trim()) return;
    comments.type({ isTyped: false });
    focusSteps();
  };
  const onKeyDown = (key: KeyboardEvent): void => {
    if (key.key === 'Escape') close();
    if (key.key !== 'Enter' || !(key.ctrlKey || key.metaKey || key.target !== field.current)) return;
    key.preventDefault();
    post();
  };
  return (
    <div class="composer">
      <textarea
        ref={field}
        class="field"
        aria-label={label}
        placeholder={label}
        value={text}
        onInput={(input) => comments.type({ text: input.currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      <div class="field-row">
        <input
          class="field"
          aria-label="Your name"
          placeholder="Your name"
          value={comments.kept.value.author}
          onInput={(input) => comments.type({}, input.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <button type="button" class="button" onClick={close}>
          Close
        </button>
        <button type="button" class="button primary" disabled={!text.trim()} onClick={post}>
          Add
        </button>
      </div>
    </div>
  );
}

interface Props {
  steps: string[];
  event: SessionEvent;
  /** Whether the steps nested in `event` are out of sight, so that their threads stand here. */
  isFolded?: boolean;
}

/** The threads on the steps that a row stands for, the first of which is `event`. */
export function StepComments({ steps, event, isFolded }: Props): JSX.Element {
  const { comments } = useCopy();
  const { number } = useSession();
  const tabIndex = useContext(TabIndex);
  const at = comments.composingAt(number);
  const here = at && steps.includes(at) ? comments.composing.value : null;
  const isNested = (step: string): boolean => !!isFolded && step.startsWith(`${event.step}.`);
  const listed = comments
    .of(number)
    .filter(({ id, step }) => id !== here?.id && (steps.includes(step) || isNested(step)));
  return (
    <>
      {threadsOf(listed).map((thread) => {
        const [first] = thread;
        const id = first.replyTo ?? first.id;
        return (
          <ThreadView key={id} thread={thread}>
            {isNested(first.step) ? (
              <StepLink step={first.step} />
            ) : here?.replyTo === id ? (
              <Composer label="Reply" />
            ) : (
              <button
                type="button"
                class="text-button"
                tabIndex={tabIndex}
                onClick={() => comments.compose(number, first.event, first.step, id)}
              >
                Reply
              </button>
            )}
          </ThreadView>
        );
      })}
      {here?.replyTo === null && at === event.step && (
        <div class="thread">
          <Composer label={`Comment on step ${event.step}`} />
        </div>
      )}
    </>
  );
}
