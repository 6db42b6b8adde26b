import { isEncrypted } from '@vibe-replay/discovery';
import { REVIEW_FORMATS } from '@vibe-replay/export/review';
import { entryOfReview, type SiteEntry } from '@vibe-replay/export/site';
import { Cancelled, type Session, UserError } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { audit, secretsOf } from '@vibe-replay/privacy';
import { type DisclosedReview, discloseReview, reviewAsSession } from '@vibe-replay/privacy/review';
import { counterpart, type Loaded, loadAll, type PrepareOptions, withPassphrase } from '../prepare.ts';
import { type FoundReview, readReview } from '../review/find.ts';
import { excessOver } from './compare.ts';
import { showsMaskedLine } from './masks.ts';
import { checkReplaceable, type Page, passphraseOf, type Site, type SiteOptions } from './page.ts';
import type { PageResult, Reason } from './update.ts';

type LoadedReview = Loaded & Pick<FoundReview, 'review'>;

async function readCopy(path: string, host: Host, options: PrepareOptions, passphrase?: string): Promise<LoadedReview> {
  const { review, listings } = await readReview([path], withPassphrase(host, passphrase));
  return { review, ...(await loadAll(listings, host, options)) };
}

async function write(
  site: Site,
  file: string,
  disclosed: DisclosedReview,
  { assets, passphrase }: SiteOptions,
): Promise<SiteEntry> {
  await site.write(file, REVIEW_FORMATS.html.write(disclosed, { assets, passphrase }), !disclosed.review.masked);
  return entryOfReview(file, disclosed, passphrase !== undefined);
}

/** How an update shares more than the copy that it would replace. */
function excessOf(copy: LoadedReview, update: DisclosedReview): Reason[] {
  const excess = update.sessions.flatMap((session): Reason[] => {
    const old = counterpart(session, copy.sessions);
    return old ? excessOver(old, session) : ['steps'];
  });
  const isUnmasked = copy.review.masked && !update.review.masked;
  const showsMore = isUnmasked || showsMaskedLine(reviewAsSession(copy.review), reviewAsSession(update.review));
  return showsMore ? [...excess, 'masked-text'] : excess;
}

/** As for a session's page: writes a review unless that would share more than its copy, and adds its secrets to `secrets`. */
export async function updateReviewPage(
  page: Page,
  { review, listings }: FoundReview,
  site: Site,
  secrets: Set<string>,
  host: Host,
  options: SiteOptions,
): Promise<PageResult> {
  const { sessions, policy: asked } = await loadAll(listings, host, options);
  const whole = [reviewAsSession(review), ...sessions];
  for (const secret of whole.flatMap((session) => secretsOf(session, asked.rules))) secrets.add(secret);
  const policy = { ...asked, knownSecrets: [...secrets] };
  const disclosed = discloseReview(review, sessions, policy);

  const passphrase = await passphraseOf(page, host, options);
  const path = site.copyOf(page.file);
  const keep = (reasons: Reason[]): PageResult => ({ kind: 'kept', page, entry: null, reasons });
  if (path) checkReplaceable(path);
  if (path && isEncrypted(path) && passphrase === undefined && !options.decrypt) return keep(['encrypted']);
  if (path && !options.shareMore) {
    const copy = await readCopy(path, host, options, passphrase).catch((error: unknown) => {
      if (error instanceof UserError && !(error instanceof Cancelled)) return null;
      throw error;
    });
    if (!copy) return keep(['unreadable']);
    if (copy.sessions.some(({ comments }) => comments.length))
      throw new UserError(`${path} holds comments, and is left as it is. Move it away to replace it.`);
    const excess = excessOf(copy, disclosed);
    if (excess.length) return keep(excess);
  }
  const entry = await write(site, page.file, disclosed, { ...options, passphrase });
  const audits = options.audits ? audit(whole, policy) : [];
  return { kind: 'written', page, entry, ...disclosed, keptTitle: false, audits };
}

/** Masks other sessions' secrets in a review that is already in a site. Null if it shows none, or was shared unmasked. */
export async function maskReviewAgain(
  site: Site,
  file: string,
  path: string,
  showsSecret: (session: Session) => boolean,
  host: Host,
  options: SiteOptions,
): Promise<SiteEntry | null> {
  const { review, sessions, policy } = await readCopy(path, host, options, options.passphrase);
  if (!review.masked || ![reviewAsSession(review), ...sessions].some(showsSecret)) return null;
  return write(site, file, discloseReview(review, sessions, policy), options);
}
