import { EXACT_BYTES, type FileVersion, UserError } from '@vibe-replay/model';

/** The bytes of a version whose text is `content`. Refuses where that text is only a reading of them. */
export function exactBytes(name: string, versions: FileVersion[], index: number, content: string): Uint8Array {
  const version = versions[index];
  const bytes = version?.[EXACT_BYTES];
  if (bytes) return bytes;
  const refusal = (cause: string): UserError => {
    const advice = versions[0]?.[EXACT_BYTES] ? '\nIts bytes before the session are known: add --step 0.' : '';
    return new UserError(`${name} cannot be given exactly: ${cause}.${advice}`);
  };
  // Decoding puts U+FFFD for bytes that are not UTF-8. In a file that the session created, it was typed.
  if (content.includes('\uFFFD') && versions[0]?.state !== 'absent')
    throw refusal('it was recorded as UTF-8 text, with a replacement character where other bytes may have stood');
  if (version?.inexact) throw refusal('its text was recorded without its encoding, byte-order mark or line endings');
  return Buffer.from(content);
}
