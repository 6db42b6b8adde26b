import { type Comment, fields, isoTime, records, string, strings } from '@vibe-replay/model';
import { identityOf, type ReplayData } from '../data/replay-data.ts';
import { retrieve, store, withStorage } from '../shell/storage.ts';

/** A comment that is in no file yet. Its `step` is where its event was when it was written. */
export interface DraftComment extends Comment {
  session: string;
  /** The fingerprint of its event, or empty until that has been read. */
  fingerprint: string;
  /** The comments in the file where it was written, which tell one reviewer's copy from another's. */
  copy: string[];
  path: string;
  /** Typed, but not yet added. */
  isTyped: boolean;
}

/** What is stored for all the copies of a replay. */
export interface Draft {
  author: string;
  comments: DraftComment[];
  /** Text that an earlier viewer kept without its event. The next box starts with it. */
  unsent: string;
  /** What has been taken over from other keys, so that a deleted draft stays deleted. */
  adopted: string[];
}

const keyOf = (replay: ReplayData): string => `vibe-replay-drafts ${identityOf(replay)}`;

/** Marks a draft as written in this copy. */
export const originOf = ({ manifest }: ReplayData): Pick<DraftComment, 'copy' | 'path'> => ({
  copy: manifest.sessions.flatMap(({ header }) => header.comments.map(({ id }) => id)),
  path: location.pathname,
});

/** Other local pages can write to the same storage. */
function toDraft(value: unknown, replay: ReplayData): Draft {
  const text = (field: unknown): string => string(field) ?? '';
  const comments = records(fields(value).comments).map((each) => ({
    id: text(each.id),
    session: text(each.session),
    event: text(each.event),
    step: text(each.step),
    replyTo: string(each.replyTo),
    author: text(each.author),
    time: isoTime(each.time) ?? '',
    text: text(each.text),
    fingerprint: text(each.fingerprint),
    isTyped: !!each.isTyped,
    ...(each.copy ? { copy: strings(each.copy), path: text(each.path) } : originOf(replay)),
  }));
  return {
    author: text(fields(value).author),
    unsent: text(fields(value).unsent),
    adopted: strings(fields(value).adopted),
    comments: comments.filter(({ id, time, step }) => id && time && /^\d+(?:\.\d+)*$/.test(step)),
  };
}

export const readDraft = async (replay: ReplayData): Promise<Draft> =>
  toDraft(await retrieve(keyOf(replay), replay.cipher), replay);

/** Gives whether the browser kept it. */
export const writeDraft = (replay: ReplayData, draft: Draft): Promise<boolean> =>
  store(keyOf(replay), draft, replay.cipher);

/**
 * The drafts under other keys: those of an earlier viewer, whose key ends in a count of steps, and those of
 * other exports under the same passphrase. They are left in place, for the files that wrote them.
 */
export async function* otherDrafts(replay: ReplayData): AsyncGenerator<Draft> {
  for (const key of withStorage(Object.keys) ?? []) {
    const [, counted, plain] = /^vibe-replay-draft(?: (.*) \d*|s (.*))$/.exec(key) ?? [];
    const identity = counted ?? plain;
    if (!identity || key === keyOf(replay)) continue;
    if (identity === identityOf(replay)) yield toDraft(await retrieve(key, replay.cipher), replay);
    else {
      const cipher = await replay.cipherFor?.(identity).catch(() => undefined);
      if (cipher) yield { ...toDraft(await retrieve(key, cipher), replay), unsent: '' };
    }
  }
}
