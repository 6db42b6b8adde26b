import { messageOf } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from '../controls/icon.tsx';
import { embeddedReplay, truncation } from '../data/embedded.ts';
import type { ReplayData } from '../data/replay-data.ts';

/** Not a form: a sandboxed frame would not submit one. */
export function Unlock({ onOpen }: { onOpen(replay: ReplayData): void }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [busy, setBusy] = useState(false);
  const [fault, setFault] = useState(crypto.subtle ? '' : 'A browser decrypts only a local file or an https page.');
  useLayoutEffect(() => field.current?.focus(), []);
  const open = async (): Promise<void> => {
    if (busy || !crypto.subtle) return;
    setBusy(true);
    setFault('');
    try {
      const replay = await embeddedReplay(field.current?.value);
      // The tab keeps its neutral title, which a browser writes to its history.
      onOpen(replay);
    } catch (error) {
      setFault(messageOf(error));
      setBusy(false);
      field.current?.select();
    }
  };
  return (
    <main class="unlock">
      <Icon name="lock" />
      <h1>This replay is encrypted</h1>
      <p class="muted">It is decrypted in this page, and nothing is sent anywhere.</p>
      <div class="field-row">
        <input
          ref={field}
          class="field"
          type="password"
          aria-label="Passphrase"
          placeholder="Passphrase"
          onKeyDown={(event) => event.key === 'Enter' && open()}
        />
        <button type="button" class="button primary" disabled={busy} onClick={open}>
          Open
        </button>
      </div>
      <p class="failed" role="alert">
        {fault || truncation.value}
      </p>
    </main>
  );
}
