import { Cipher, randomId, WrongPassphraseError } from './cipher.ts';
import type { Part, PartSource } from './format.ts';

/**
 * Encrypts parts, and names them by position: their own names would tell of files, images and languages.
 * Part 0 lists those names. `lock` is public, and holds an id that ties the parts to this one save.
 */
export function lockParts(parts: Part[], cipher: Cipher): { lock: string; parts: Part[] } {
  const save = randomId();
  const names: Part = ['', async () => btoa(parts.map(([name]) => name).join(' '))];
  return {
    lock: `${cipher.parameters} ${save}`,
    parts: [names, ...parts].map(([, content], position) => [
      String(position),
      async () => cipher.seal(await content(), `${save} ${position}`),
    ]),
  };
}

/** Gives the parts of an encrypted replay under their own names. */
export async function unlockParts(
  lock: string,
  passphrase: string,
  locked: PartSource,
): Promise<{ cipher: Cipher; part: PartSource }> {
  const [parameters = '', save] = lock.split(' ');
  const cipher = await Cipher.from(passphrase, parameters);
  const open = async (position: number, failure: () => Error): Promise<string> =>
    cipher.open(await locked(String(position)), `${save} ${position}`).catch(() => Promise.reject(failure()));
  const names = atob(await open(0, () => new WrongPassphraseError('That is not the passphrase.'))).split(' ');
  const positions = new Map(names.map((name, index) => [name, index + 1]));
  return { cipher, part: (name) => open(positions.get(name) ?? -1, () => new Error('A part was altered or moved')) };
}
