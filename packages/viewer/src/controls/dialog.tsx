import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from './icon.tsx';

interface Props {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. The browser traps focus, closes it on Esc and gives focus back. */
export function Dialog({ title, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the click is on the backdrop, whose key is Esc, or on a link
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onClick={({ target }) => (target === dialog.current || (target as Element).closest('a[href^="#"]')) && close()}
    >
      <div class="dialog-body">
        <div class="dialog-title">
          <h2>{title}</h2>
          <IconButton icon="cross" label="Close" onClick={close} />
        </div>
        {children}
      </div>
    </dialog>
  );
}
