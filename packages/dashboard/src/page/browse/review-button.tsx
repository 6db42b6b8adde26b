import { messageOf } from '@vibe-replay/model';
import { download } from '@vibe-replay/viewer/controls/download.tsx';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { queryOf } from '../address.ts';
import { DialogButton } from '../dialog-button.tsx';
import { request } from '../server.ts';

const NO_OUTCOME = { text: '', failed: false };

function ReviewForm({ project }: { project: string }): JSX.Element {
  const [range, setRange] = useState('');
  const [isWriting, setWriting] = useState(false);
  const [outcome, setOutcome] = useState(NO_OUTCOME);
  const save = async (): Promise<void> => {
    if (isWriting) return;
    setWriting(true);
    setOutcome(NO_OUTCOME);
    try {
      download('review.html', [await (await request('review', queryOf({ project, range }))).blob()]);
      setOutcome({ text: 'Saved review.html. Open it from your downloads.', failed: false });
    } catch (error) {
      setOutcome({ text: messageOf(error), failed: true });
    }
    setWriting(false);
  };
  return (
    <div class="review-form">
      <p class="caption">One offline page: git’s diff, with the conversation behind every line. Secrets are masked.</p>
      <div class="field-row">
        <input
          class="field"
          aria-label="Range or commit"
          placeholder="This branch, or a range such as HEAD~3..HEAD"
          spellcheck={false}
          value={range}
          onInput={(event) => {
            setRange(event.currentTarget.value);
            setOutcome(NO_OUTCOME);
          }}
          onKeyDown={(event) => event.key === 'Enter' && save()}
        />
        <button type="button" class="button primary" onClick={save}>
          {isWriting ? 'Writing…' : 'Save review'}
        </button>
      </div>
      <p class={outcome.failed ? 'failed' : 'caption'} role="alert">
        {outcome.text}
      </p>
    </div>
  );
}

export const ReviewButton = ({ project }: { project: string }): JSX.Element => (
  <DialogButton title="Review a branch">
    <ReviewForm project={project} />
  </DialogButton>
);
