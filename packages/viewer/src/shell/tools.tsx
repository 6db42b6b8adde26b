import { type Signal, useSignal } from '@preact/signals';
import { plural } from '@vibe-replay/model';
import type { ComponentChildren, JSX } from 'preact';
import { CommentList } from '../comments/comment-list.tsx';
import { DownloadOffer } from '../controls/download.tsx';
import { Icon, IconButton } from '../controls/icon.tsx';
import { Toast } from '../controls/toast.tsx';
import { truncation } from '../data/embedded.ts';
import type { SessionData } from '../data/session-data.ts';
import { useCopy } from '../share/copy.ts';
import { MaskSelection } from '../share/mask-selection.tsx';
import { SharePanel } from '../share/share-panel.tsx';
import { Help, type KEYS } from './help.tsx';
import { useKeys } from './keys.ts';
import { switchTheme } from './theme.ts';

type DialogName = 'help' | 'comments' | 'share' | null;

/** Which of a page's dialogs is open. */
export const useDialog = (): Signal<DialogName> => useSignal<DialogName>(null);

const opener = (dialog: Signal<DialogName>) => (name: DialogName) => (): void => {
  dialog.value = name;
};

interface Props {
  /** Those whose comments are listed. Without any there is nothing to share. */
  sessions: SessionData[];
  dialog: Signal<DialogName>;
}

/** The header's buttons. Children stand beside Share. */
export function Tools({ sessions, dialog, children }: Props & { children?: ComponentChildren }): JSX.Element {
  const { comments } = useCopy();
  const show = opener(dialog);
  const count = sessions.flatMap(({ number }) => [...comments.of(number), ...comments.homelessOf(number)]).length;
  useKeys({ '?': show('help') });
  return (
    <>
      <IconButton icon="theme" label="Switch theme" class="theme-switch" onClick={switchTheme} />
      <IconButton icon="keys" label="Keys" class="wide-only" onClick={show('help')} />
      {count > 0 && (
        <button
          type="button"
          class="icon-button counted"
          aria-label={plural(count, 'comment')}
          onClick={show('comments')}
        >
          <Icon name="comment" /> {count}
        </button>
      )}
      {children}
      {sessions.length > 0 && (
        <button type="button" class="button share-button" aria-label="Share" onClick={show('share')}>
          <Icon name="share" /> <span class="wide-only">Share</span>
        </button>
      )}
    </>
  );
}

/** Says why the views lack something. `found` is what they met themselves. */
export function Damage({ dialog, found }: Pick<Props, 'dialog'> & { found: string | null }): JSX.Element {
  const { fault, shown } = useCopy();
  // The Share panel says itself what is wrong with a choice that is being typed.
  const badChoice = dialog.value !== 'share' && fault.value;
  const damage = badChoice || (!shown.isServed && truncation.value) || shown.fault.value || found;
  return (
    <>
      {shown.pending.value > 0 && <div class="updating" hidden />}
      {damage && (
        <p class="damage" role="alert">
          {damage}
        </p>
      )}
    </>
  );
}

/** All that lies over the views. */
export function Overlays({ sessions, dialog, keys }: Props & { keys?: typeof KEYS }): JSX.Element {
  const show = opener(dialog);
  return (
    <>
      {dialog.value === 'help' && <Help keys={keys} onClose={show(null)} />}
      {dialog.value === 'comments' && <CommentList sessions={sessions} onClose={show(null)} />}
      {dialog.value === 'share' && <SharePanel onClose={show(null)} />}
      {sessions.length > 0 && <MaskSelection onMasked={show('share')} />}
      <DownloadOffer />
      <Toast />
    </>
  );
}
