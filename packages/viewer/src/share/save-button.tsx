import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from '../controls/icon.tsx';
import { useCopy } from './copy.ts';
import { saveCopy } from './save.ts';

/** Closes the dialog that it is in when it is done, since a toast would be hidden behind that. */
export function SaveButton({ disabled, staysOpen }: { disabled?: boolean; staysOpen?: boolean }): JSX.Element {
  const copy = useCopy();
  const [saving, setSaving] = useState(false);
  const save = async (dialog: HTMLDialogElement | null): Promise<void> => {
    setSaving(true);
    await saveCopy(copy);
    if (!staysOpen) dialog?.close();
    setSaving(false);
  };
  return (
    <button
      type="button"
      class="button primary"
      disabled={disabled || saving}
      onClick={(event) => save(event.currentTarget.closest('dialog'))}
    >
      <Icon name="download" /> {saving ? 'Saving…' : 'Save a copy'}
    </button>
  );
}
