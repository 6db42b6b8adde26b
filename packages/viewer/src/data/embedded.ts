import { signal } from '@preact/signals';
import { Cipher, END_ID, type Manifest, META, partName, REPLAY_VERSION, unlockParts } from '@vibe-replay/replay-file';
import { inflate } from './inflate.ts';
import type { ReplayData } from './replay-data.ts';

const CUT_SHORT = 'This file was cut short. Ask for a new copy.';

const meta = (name: string): string | undefined =>
  document.querySelector<HTMLMetaElement>(`meta[name="${name}"]`)?.content;

/** Says so as soon as the file turns out to end early, before a missing part is needed. */
export const truncation = signal<string | null>(null);
addEventListener('DOMContentLoaded', () => {
  if (!document.getElementById(END_ID)) truncation.value = CUT_SHORT;
});

/** Resolves when the browser has parsed more of the page, or all of it. */
function moreParsed(): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      observer.disconnect();
      document.removeEventListener('readystatechange', done);
      resolve();
    };
    const observer = new MutationObserver(done);
    observer.observe(document.body, { childList: true });
    document.addEventListener('readystatechange', done);
  });
}

/** The viewer starts while the browser is still reading the file, so a part may have to be waited for. */
async function part(name: string): Promise<string> {
  for (;;) {
    const element = document.querySelector(`script[data-part="${CSS.escape(name)}"]`);
    // A newline follows every part, so one without a sibling is not complete.
    if (element?.nextSibling) return element.textContent ?? '';
    if (document.readyState !== 'loading') throw new Error(CUT_SHORT);
    await moreParsed();
  }
}

export const isLocked = (): boolean => meta(META.lock) !== undefined;

export function refuseNewerFormat(): void {
  if (Number(meta(META.version)) > REPLAY_VERSION) throw new Error('It was written by a newer vibe-replay.');
}

export async function embeddedReplay(passphrase = ''): Promise<ReplayData> {
  const lock = meta(META.lock);
  const source = lock === undefined ? { part } : await unlockParts(lock, passphrase, part);
  const cipherFor = lock === undefined ? undefined : (parameters: string) => Cipher.from(passphrase, parameters);
  return { ...source, cipherFor, manifest: await inflate<Manifest>(await source.part(partName.manifest)) };
}
