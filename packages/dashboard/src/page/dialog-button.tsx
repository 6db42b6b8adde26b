import { Dialog } from '@vibe-replay/viewer/controls/dialog.tsx';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

/** A text button that opens a dialog of the same name. */
export function DialogButton({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="text-button" onClick={() => setOpen(true)}>
        {title}
      </button>
      {isOpen && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}
