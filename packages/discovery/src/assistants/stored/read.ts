import { FORMAT_VERSION, fields, list, messageOf, parseJson, string, UserError, whole } from '@vibe-replay/model';
import type { Review } from '@vibe-replay/model/review';
import { check, sessionSchema } from '@vibe-replay/model/schema';
import type { Host } from '@vibe-replay/platform';
import { readText, stampOf } from '@vibe-replay/platform';
import { WrongPassphraseError } from '@vibe-replay/replay-file';
import { NewerFormatError, readReplay, type StoredReplay, type StoredSession } from '@vibe-replay/replay-file/read';
import { type Listing, toDescription } from '../../kit/source.ts';
import { inflaterFor } from './inflate.ts';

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

function replayAt(path: string, host: Host): Promise<StoredReplay> {
  const passphrase = (): Promise<string> =>
    host.passphrase?.(path) ?? Promise.reject(new UserError(`${path} is encrypted.`));
  const html = readText(path);
  return readReplay(html, inflaterFor(path, html), passphrase);
}

/** Only a review may have no session. */
const listingsIn = (path: string, { sessions, loadReview }: StoredReplay): Listing[] =>
  loadReview && !sessions.length ? [] : listingsOf(path, sessions);

export const openReplay = (path: string, host: Host): Promise<Listing[]> =>
  explained(path, async () => listingsIn(path, await replayAt(path, host)));

export const openReview = (path: string, host: Host): Promise<{ review: Review; listings: Listing[] }> =>
  explained(path, async () => {
    const replay = await replayAt(path, host);
    if (!replay.loadReview) throw new Error('it holds no review');
    return { review: await replay.loadReview(), listings: listingsIn(path, replay) };
  });

export function openJson(path: string): Promise<Listing[]> {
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
      if ((whole(fields(document).version) ?? 0) > FORMAT_VERSION) throw new NewerFormatError();
      return { header: document, load: async () => check(sessionSchema, document) };
    });
    return listingsOf(path, stored);
  });
}
