import { plural, threadsOf } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Dialog } from '../controls/dialog.tsx';
import { Paged } from '../controls/paged.tsx';
import { SessionContext, useSession } from '../data/context.ts';
import type { SessionData } from '../data/session-data.ts';
import { useCopy } from '../share/copy.ts';
import { SaveButton } from '../share/save-button.tsx';
import { StepLink } from '../shell/step-link.tsx';
import { ThreadView } from './thread.tsx';

function Threads(): JSX.Element {
  const { comments } = useCopy();
  const { number } = useSession();
  return (
    <>
      {threadsOf(comments.homelessOf(number)).map((thread) => (
        <ThreadView key={thread[0].id} thread={thread}>
          <p class="caption">Its step (then {thread[0].step}) is not in this replay, so no saved copy holds it.</p>
        </ThreadView>
      ))}
      <Paged items={threadsOf(comments.of(number))} first={30} noun="threads">
        {(threads) =>
          threads.map((thread) => (
            <ThreadView key={thread[0].id} thread={thread}>
              <StepLink step={thread[0].step} session={number} />
            </ThreadView>
          ))
        }
      </Paged>
    </>
  );
}

export function CommentList({ sessions, onClose }: { sessions: SessionData[]; onClose(): void }): JSX.Element {
  const { comments } = useCopy();
  const drafts = sessions.flatMap(({ number }) => comments.draftsOf(number)).length;
  const where = comments.isKept.value ? 'only in this browser' : 'lost when this page closes';
  return (
    <Dialog title="Comments" onClose={onClose}>
      {sessions.map((session) => (
        <SessionContext.Provider key={session.number} value={session}>
          <Threads />
        </SessionContext.Provider>
      ))}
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
