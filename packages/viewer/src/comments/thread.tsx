import type { Thread } from '@vibe-replay/model';
import type { ComponentChildren, JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { TabIndex, useSession } from '../data/context.ts';
import { useCopy } from '../share/copy.ts';

export function ThreadView({ thread, children }: { thread: Thread; children: ComponentChildren }): JSX.Element {
  const { comments, mask } = useCopy();
  const { number } = useSession();
  const tabIndex = useContext(TabIndex);
  return (
    <div class="thread">
      {thread.map(({ id, author, time, text }) => (
        <div key={id} class="comment">
          <p class="caption">
            <strong>{mask.value(author)}</strong>
            <time dateTime={time}>
              {new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
            </time>
            {comments.isDraft(number, id) && (
              <>
                <span class="stopped">Draft</span>
                <button type="button" class="text-button" tabIndex={tabIndex} onClick={() => comments.remove(id)}>
                  Delete
                </button>
              </>
            )}
          </p>
          <p class="comment-text">{mask.value(text)}</p>
        </div>
      ))}
      {children}
    </div>
  );
}
