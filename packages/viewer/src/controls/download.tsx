import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { withStorage } from '../shell/storage.ts';
import { Dialog } from './dialog.tsx';

interface Offer {
  name: string;
  text: string;
  remark: string;
}

/** A file whose download may have been blocked. */
const offer = signal<Offer | null>(null);

/**
 * Gives false where a sandbox may block the download, which no page is told of: in a frame, or without storage.
 * The reader is then offered the file's text, with `remark`.
 */
export function download(name: string, text: string | (string | Blob)[], remark = ''): boolean {
  const blob = new Blob([text].flat(), { type: 'application/octet-stream' });
  const url = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
  if (top === self && withStorage(() => true)) return true;
  blob.text().then((whole) => {
    offer.value = { name, text: whole, remark };
  });
  return false;
}

function OfferDialog({ name, text, remark }: Offer): JSX.Element {
  const [status, setStatus] = useState('');
  const copy = (): void => {
    const fill = (event: ClipboardEvent): void => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    addEventListener('copy', fill);
    // Unlike `navigator.clipboard`, this needs no permission from the page around the frame.
    setStatus(document.execCommand('copy') ? 'Copied' : 'The browser did not allow copying');
    removeEventListener('copy', fill);
  };
  const close = (): void => {
    offer.value = null;
  };
  return (
    <Dialog title="Check your downloads" onClose={close}>
      <p>
        This site may block downloads. If no file arrived, copy its text, paste that into a plain text editor, and save
        it as <code>{name}</code>. {remark}
      </p>
      <div class="dialog-end">
        <p class="muted" role="status">
          {status}
        </p>
        <button type="button" class="button primary" onClick={copy}>
          Copy the file’s text
        </button>
      </div>
    </Dialog>
  );
}

export const DownloadOffer = (): JSX.Element | null => offer.value && <OfferDialog {...offer.value} />;
