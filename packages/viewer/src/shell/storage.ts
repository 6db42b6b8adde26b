import { parseJson } from '@vibe-replay/model';
import { base64Of, bytesOf, type Cipher } from '@vibe-replay/replay-file';

/** The browser's lasting storage, or that of one tab. */
type Area = 'localStorage' | 'sessionStorage';

/** Stored texts are bound to this word, so changing it would lock the reader out of them. */
const PLACE = 'draft';

/** Storage throws in a sandboxed frame, with cookies blocked, or when full. Gives undefined then. */
export function withStorage<Result>(
  use: (storage: Storage) => Result,
  area: Area = 'localStorage',
): Result | undefined {
  try {
    return use(window[area]);
  } catch {
    return undefined;
  }
}

/** What `store` kept, if this cipher opens it. */
export async function retrieve(key: string, cipher: Cipher | undefined, area?: Area): Promise<unknown> {
  const stored = withStorage((storage) => storage.getItem(key), area) ?? null;
  if (!stored || !cipher) return parseJson(stored);
  const opened = await cipher.open(stored, PLACE).catch(() => '');
  return parseJson(new TextDecoder().decode(bytesOf(opened)));
}

/** Keeps a value, sealed if there is a cipher. Gives whether the browser took it. */
export async function store(key: string, value: unknown, cipher: Cipher | undefined, area?: Area): Promise<boolean> {
  const json = JSON.stringify(value);
  const stored = cipher ? await cipher.seal(base64Of(new TextEncoder().encode(json)), PLACE) : json;
  return !!withStorage((storage) => {
    storage.setItem(key, stored);
    return true;
  }, area);
}
