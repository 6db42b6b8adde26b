import { fields } from '@vibe-replay/model';
import type { Review } from '@vibe-replay/model/review';
import { maskTexts } from '@vibe-replay/privacy';
import { reviewAsSession, reviewFromSession } from '@vibe-replay/privacy/review';
import { assembleReview, reviewAddition } from '@vibe-replay/replay-file/review';
import { inflate } from '../data/inflate.ts';
import type { ReplayData } from '../data/replay-data.ts';
import type { Attachment } from '../share/copy.ts';

/** Takes the review into the reader's copy: masked alike, and with its quotations made afresh from the copy's sessions. */
export function reviewAttachment({ manifest, part }: ReplayData): Attachment {
  let loading: Promise<Review> | undefined;
  const whole = (): Promise<Review> => {
    // The page's own writer made these parts, so their shape is not checked again.
    loading ??= assembleReview(fields(manifest.review), async (name) => inflate(await part(name))) as Promise<Review>;
    return loading;
  };
  return {
    name: 'review',
    load: async () => reviewAsSession(await whole()),
    async additionTo(sessions, masks) {
      const review = await whole();
      return reviewAddition(reviewFromSession(review, maskTexts(reviewAsSession(review), masks)), sessions);
    },
  };
}
