import { isMarker, type Session } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { audit } from '@vibe-replay/privacy';
import { type DisclosedReview, discloseReview, reviewAsSession } from '@vibe-replay/privacy/review';
import { EarlierCopy, type Output } from '../output/earlier-copy.ts';
import { loadAll, type PrepareOptions } from '../prepare.ts';
import { type ScanReport, toReport } from '../scan.ts';
import type { FoundReview } from './find.ts';

/** When a session's part in the range began. Git's order can differ from that, after a rebase. */
const beginningOf = ({ events, startedAt }: Session): string =>
  events.find((event) => event.time && !isMarker(event))?.time ?? startedAt ?? '';

/** A review as its audience may see it. With `output`, it takes over the comments in the file that it will replace. */
export async function prepareReview(
  { review, listings }: FoundReview,
  host: Host,
  options: PrepareOptions,
  output?: Output,
): Promise<DisclosedReview> {
  const earlier = output && (await EarlierCopy.at(output, listings, host));
  const { sessions, policy } = await loadAll(listings, host, options);
  earlier?.carryCommentsInto(sessions);
  if (policy.audience !== 'owner') options.progress?.start('Masking secrets', 0);
  const disclosed = discloseReview(review, sessions, policy);
  disclosed.sessions.sort((a, b) => beginningOf(a).localeCompare(beginningOf(b)));
  earlier?.refuseLoss(disclosed.sessions);
  return disclosed;
}

/** A report on the diff and the commit messages, then one on each session. */
export async function scanReview(
  { review, listings }: FoundReview,
  host: Host,
  options: PrepareOptions,
): Promise<ScanReport[]> {
  const { sessions, policy } = await loadAll(listings, host, options);
  options.progress?.start('Scanning', 0);
  return audit([reviewAsSession(review), ...sessions], policy).map(toReport);
}
