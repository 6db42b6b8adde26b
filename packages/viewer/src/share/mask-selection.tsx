import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Icon } from '../controls/icon.tsx';
import { useCopy } from './copy.ts';

function selectedText(): string {
  const selection = getSelection();
  const isSessionText =
    selection?.anchorNode?.parentElement?.closest('main, h1') &&
    !document.activeElement?.closest('dialog, input, textarea');
  return isSessionText ? String(selection).trim() : '';
}

/** Offered for as long as some of the session's text is selected. */
export function MaskSelection({ onMasked }: { onMasked(): void }): JSX.Element | null {
  const copy = useCopy();
  const [text, setText] = useState('');
  useEffect(() => {
    const update = (): void => setText(selectedText());
    document.addEventListener('selectionchange', update);
    return () => document.removeEventListener('selectionchange', update);
  }, []);
  if (!text) return null;
  const mask = (): void => {
    copy.addMask(text);
    getSelection()?.removeAllRanges();
    onMasked();
  };
  return (
    <aside class="mask-selection" aria-label="Selected text">
      <button type="button" class="button" onPointerDown={(event) => event.preventDefault()} onClick={mask}>
        <Icon name="hide" /> Mask everywhere
      </button>
    </aside>
  );
}
