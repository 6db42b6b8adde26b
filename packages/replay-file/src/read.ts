import { fields, isFields, records, type Session, whole } from '@vibe-replay/model';
import { REVIEW_VERSION, type Review } from '@vibe-replay/model/review';
import { reviewSchema } from '@vibe-replay/model/review-schema';
import { check, sessionSchema } from '@vibe-replay/model/schema';
import { assembleSession } from './assemble.ts';
import { META, metaIn, PART_CLOSE, PART_OPEN, type PartSource, partName, REPLAY_VERSION } from './format.ts';
import { unlockParts } from './lock.ts';
import { assembleReview } from './review.ts';

export { hasRepeats, withRepeats } from './repeats.ts';

export class NewerFormatError extends Error {}

/** Turns a part's base64 into its JSON. */
export type Inflate = (base64: string) => Promise<string>;

/** The page is searched as text, never parsed or run. */
export function partsIn(html: string): Map<string, string> {
  const parts = new Map<string, string>();
  for (let open = html.indexOf(PART_OPEN); open >= 0; ) {
    const nameEnd = html.indexOf('">', open + PART_OPEN.length);
    const close = html.indexOf(PART_CLOSE, open);
    if (nameEnd < 0 || close < 0) break;
    parts.set(html.slice(open + PART_OPEN.length, nameEnd), html.slice(nameEnd + 2, close));
    open = html.indexOf(PART_OPEN, close);
  }
  return parts;
}

function partsOf(html: string): PartSource {
  const parts = partsIn(html);
  return async (name) => parts.get(name) ?? Promise.reject(new Error(`it was cut short: part ${name} is missing`));
}

export interface StoredSession {
  header: unknown;
  load(): Promise<Session>;
}

export interface StoredReplay {
  sessions: StoredSession[];
  /** Set for a review. */
  loadReview?(): Promise<Review>;
}

/** Reads the manifest. Each session is inflated and checked when it is loaded. */
export async function readReplay(
  html: string,
  inflate: Inflate,
  passphrase: () => Promise<string>,
): Promise<StoredReplay> {
  if (Number(metaIn(html, META.version)) > REPLAY_VERSION) throw new NewerFormatError();
  const lock = metaIn(html, META.lock);
  const stored = partsOf(html);
  const part = lock === null ? stored : (await unlockParts(lock, await passphrase(), stored)).part;
  const json = async (name: string): Promise<unknown> => JSON.parse(await inflate(await part(name)));
  const manifest = fields(await json(partName.manifest));
  if ((whole(manifest.version) ?? 0) > REPLAY_VERSION) throw new NewerFormatError();
  const sessions = records(manifest.sessions).map((entry, number) => ({
    header: entry.header,
    load: async () => check(sessionSchema, await assembleSession(entry, number, part, json)),
  }));
  const { review } = manifest;
  if (!isFields(review)) return { sessions };
  const loadReview = async (): Promise<Review> => {
    if ((whole(review.version) ?? 0) > REVIEW_VERSION) throw new NewerFormatError();
    return check(reviewSchema, await assembleReview(review, json));
  };
  return { sessions, loadReview };
}
