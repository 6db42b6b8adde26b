import { type Manifest, partName, REPLAY_VERSION } from '@vibe-replay/replay-file';
import { inflate } from './inflate.ts';
import type { ReplayData } from './replay-data.ts';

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
    if (document.readyState !== 'loading') throw new Error('This file was cut short. Ask for a new copy.');
    await moreParsed();
  }
}

export async function embeddedReplay(): Promise<ReplayData> {
  const manifest = await inflate<Manifest>(await part(partName.manifest));
  if (manifest.version > REPLAY_VERSION) throw new Error('This replay was written by a newer vibe-replay.');
  return { manifest, part };
}
