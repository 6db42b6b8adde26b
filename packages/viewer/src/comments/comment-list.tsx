import { plural, threadsOf } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Dialog } from '../controls/dialog.tsx';
import { Paged } from '../controls/paged.tsx';
import { useSession } from '../data/context.ts';
import { useCopy } from '../share/copy.ts';
import { SaveButton } from '../share/save-button.tsx';
import { StepLink } from '../shell/step-link.tsx';
import { ThreadView } from './thread.tsx';

export function CommentList({ onClose }: { onClose(): void }): JSX.Element {
  const { comments } = useCopy();
  const { number } = useSession();
  const all = comments.of(number);
  const drafts = comments.draftsOf(number).length;
  const where = comments.isKept.value ? 'only in this browser' : 'lost when this page closes';
  return (
    <Dialog title="Comments" onClose={onClose}>
      {threadsOf(comments.homelessOf(number)).map((thread) => (
        <ThreadView key={thread[0].id} thread={thread}>
          <p class="caption">Its step (then {thread[0].step}) is not in this replay, so no saved copy holds it.</p>
        </ThreadView>
      ))}
      <Paged items={threadsOf(all)} first={30} noun="threads">
        {(threads) =>
          threads.map((thread) => (
            <ThreadView key={thread[0].id} thread={thread}>
              <StepLink step={thread[0].step} />
            </ThreadView>
          ))
        }
      </Paged>
      {drafts > 0 && (
        <div class="dialog-end">
          <p class="muted">
            {plural(drafts, 'draft is', 'drafts are')} {where}. Save a copy, and send that back.
          </p>
          <SaveButton />
        </div>
      )}
    </Dialog>
  );
}
