import { type Comment, fields, isoTime, parseJson, records, string } from '@vibe-replay/model';
import { base64Of, bytesOf } from '@vibe-replay/replay-file';
import type { ReplayData } from '../data/replay-data.ts';
import { withStorage } from '../shell/storage.ts';

/** A comment that is in no file yet, with the id of its session. */
export type DraftComment = Comment & { session: string };

export interface Draft {
  author: string;
  comments: DraftComment[];
  /** What has been typed but not yet added. */
  unsent: string;
}

const PLACE = 'draft';

/** Copies with the same steps share a draft; an excerpt has its own. An encrypted replay goes by its public salt. */
function keyOf({ cipher, manifest, isServed }: ReplayData): string {
  // A served session keeps its draft as it grows.
  const steps = isServed
    ? ''
    : manifest.sessions.flatMap(({ chunks }) => chunks).reduce((sum, count) => sum + count, 0);
  return `vibe-replay-draft ${cipher?.parameters ?? manifest.sessions.map(({ header }) => header.id).join(' ')} ${steps}`;
}

/** Other local pages can write to the same storage. */
function toDraft(value: unknown): Draft {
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
  }));
  return {
    author: text(fields(value).author),
    unsent: text(fields(value).unsent),
    comments: comments.filter(({ id, time, step }) => id && time && /^\d+(?:\.\d+)*$/.test(step)),
  };
}

export async function readDraft(replay: ReplayData): Promise<Draft> {
  const stored = withStorage((storage) => storage.getItem(keyOf(replay))) ?? null;
  if (!stored || !replay.cipher) return toDraft(parseJson(stored));
  const opened = await replay.cipher.open(stored, PLACE).catch(() => '');
  return toDraft(parseJson(new TextDecoder().decode(bytesOf(opened))));
}

/** Gives whether the browser kept it. */
export async function writeDraft(replay: ReplayData, draft: Draft): Promise<boolean> {
  const json = JSON.stringify(draft);
  const stored = (await replay.cipher?.seal(base64Of(new TextEncoder().encode(json)), PLACE)) ?? json;
  return !!withStorage((storage) => {
    storage.setItem(keyOf(replay), stored);
    return true;
  });
}
