import { gunzipSync } from 'node:zlib';
import { FORMAT_VERSION, fields, formatBytes, list, messageOf, parseJson, string, UserError } from '@vibe-replay/model';
import { check, sessionSchema } from '@vibe-replay/model/schema';
import { WrongPassphraseError } from '@vibe-replay/replay-file';
import { NewerFormatError, readReplay, type StoredSession } from '@vibe-replay/replay-file/read';
import { decode, readText, refuseOversized, stampOf } from '../../files.ts';
import type { Host } from '../../host.ts';
import { type Listing, toDescription } from '../../source.ts';

/** A stored file is read as one string, and this is just under the longest that Node makes. */
const MAX_STORED_BYTES = 500_000_000;
const MAX_INFLATED_BYTES = 1_000_000_000;

async function explained<Value>(path: string, read: () => Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof WrongPassphraseError) throw new UserError(`That is not the passphrase of ${path}.`);
    if (error instanceof UserError) throw error;
    if (error instanceof NewerFormatError) {
      throw new UserError(`${path} was written by a newer vibe-replay. Update this one to read it.`);
    }
    const cause = error instanceof RangeError && /stack/.test(error.message) ? 'it nests too deep' : messageOf(error);
    throw new UserError(`${path} is damaged: ${cause}.\nExport it again, or ask for a new copy.`);
  }
}

function listingsOf(path: string, stored: StoredSession[]): Listing[] {
  if (!stored.length) throw new Error('it holds no session');
  return stored.map(({ header, load }) => {
    const description = toDescription(header);
    if (!description) throw new Error('a session has no id or title');
    const { source, assistant, leftOut } = fields(header);
    return {
      ...description,
      source: string(source) ?? '',
      assistant: string(assistant) ?? '',
      path,
      bundled: true,
      isExcerpt: list(leftOut).length > 0,
      stamp: () => stampOf(path),
      parts: async () => [{ path }],
      load: () => explained(path, load),
    };
  });
}

export function openReplay(path: string, host: Host): Promise<Listing[]> {
  refuseOversized(path, MAX_STORED_BYTES);
  let allowance = MAX_INFLATED_BYTES;
  const inflate = async (base64: string): Promise<string> => {
    try {
      const bytes = gunzipSync(Buffer.from(base64, 'base64'), {
        maxOutputLength: Math.min(allowance, MAX_STORED_BYTES),
      });
      allowance -= bytes.length;
      return decode(bytes);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      const limits = `${formatBytes(MAX_STORED_BYTES)} a part and ${formatBytes(MAX_INFLATED_BYTES)} in all`;
      throw new UserError(`${path} inflates past the limit of ${limits}.`);
    }
  };
  const passphrase = (): Promise<string> =>
    host.passphrase?.(path) ?? Promise.reject(new UserError(`${path} is encrypted.`));
  return explained(path, async () => listingsOf(path, await readReplay(readText(path), inflate, passphrase)));
}

export function openJson(path: string): Promise<Listing[]> {
  refuseOversized(path, MAX_STORED_BYTES);
  return explained(path, async () => {
    const text = readText(path);
    // One document, however it is indented, or one on each line.
    const single = parseJson(text);
    const documents = single
      ? [single]
      : text
          .split('\n')
          .filter((line) => line.trim())
          .map(parseJson);
    const stored = documents.map((document) => {
      if (document === undefined) throw new Error('it is not valid JSON, and may have been cut short');
      if (Number(fields(document).version) > FORMAT_VERSION) throw new NewerFormatError();
      return { header: document, load: async () => check(sessionSchema, document) };
    });
    return listingsOf(path, stored);
  });
}
