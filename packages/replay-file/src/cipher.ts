import { UserError } from '@vibe-replay/model';
import { base64Of, bytesOf } from './base64.ts';

/** OWASP's figure for PBKDF2 with SHA-256. */
const ITERATIONS = 600_000;
/** A file could otherwise ask for hours of work. */
const MAX_ITERATIONS = 10_000_000;
const NONCE_BYTES = 12;

const encode = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
const randomBytes = (count: number): Uint8Array<ArrayBuffer> => crypto.getRandomValues(new Uint8Array(count));

export const randomId = (): string => base64Of(randomBytes(12));

export class WrongPassphraseError extends UserError {}

/** AES-256-GCM under a key made from a passphrase. All texts in and out are base64. */
export class Cipher {
  private constructor(
    private readonly key: CryptoKey,
    /** All that is needed, beside the passphrase, to make the key again. */
    readonly parameters: string,
  ) {}

  static async from(
    passphrase: string,
    parameters = `PBKDF2-SHA-256,${ITERATIONS},${base64Of(randomBytes(16))}`,
  ): Promise<Cipher> {
    const [, count, salt] = /^PBKDF2-SHA-256,([1-9]\d*),([\w+/=]+)$/.exec(parameters) ?? [];
    const iterations = Number(count);
    if (!salt || iterations > MAX_ITERATIONS) throw new Error('its key parameters are not valid');
    // Keyboards differ in how they compose an accented letter.
    const secret = await crypto.subtle.importKey('raw', encode(passphrase.normalize()), 'PBKDF2', false, ['deriveKey']);
    const key = await crypto.subtle.deriveKey(
      { name: 'PBKDF2', hash: 'SHA-256', salt: bytesOf(salt), iterations },
      secret,
      { name: 'AES-GCM', length: 256 },
      false,
      ['encrypt', 'decrypt'],
    );
    return new Cipher(key, parameters);
  }

  /** `place` is authenticated, so that the result opens nowhere else. Its fresh nonce comes first. */
  async seal(base64: string, place: string): Promise<string> {
    const iv = randomBytes(NONCE_BYTES);
    const sealed = await crypto.subtle.encrypt(
      { name: 'AES-GCM', iv, additionalData: encode(place) },
      this.key,
      bytesOf(base64),
    );
    // Twelve bytes need no padding, so the two texts join into one.
    return base64Of(iv) + base64Of(new Uint8Array(sealed));
  }

  async open(base64: string, place: string): Promise<string> {
    const bytes = bytesOf(base64);
    const algorithm = { name: 'AES-GCM', iv: bytes.subarray(0, NONCE_BYTES), additionalData: encode(place) };
    return base64Of(new Uint8Array(await crypto.subtle.decrypt(algorithm, this.key, bytes.subarray(NONCE_BYTES))));
  }
}
