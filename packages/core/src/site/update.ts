import { isEncrypted, readConfig } from '@vibe-replay/discovery';
import { entryOf, type SiteEntry } from '@vibe-replay/export/site';
import { hasDerivedTitle, type Session, UserError } from '@vibe-replay/model';
import type { Review } from '@vibe-replay/model/review';
import type { Host } from '@vibe-replay/platform';
import { type Audit, audit, type Disclosed, disclose, type Policy, secretsOf } from '@vibe-replay/privacy';
import { loadAll } from '../prepare.ts';
import { type Excess, excessOver, hasNewSteps } from './compare.ts';
import { showsMaskedText } from './masks.ts';
import { checkReplaceable, type Page, passphraseOf, readCopy, type Site, type SiteOptions, writePage } from './page.ts';
import { updateReviewPage } from './review.ts';
import { maskAgain, secretsOfAll, sourcesOf } from './secrets.ts';

/** Why a copy stays. `unreadable`: it is damaged, newer, or has another passphrase, so it cannot be compared. */
export type Reason = Excess | 'encrypted' | 'unreadable';

export type PageResult =
  | {
      kind: 'written';
      page: Page;
      entry: SiteEntry;
      sessions: Disclosed[];
      review?: Review;
      keptTitle: boolean;
      audits: Audit[];
    }
  /** `entry` describes the copy as it is, which may have been saved from the page since the index was written. */
  | { kind: 'kept'; page: Page; entry: SiteEntry | null; reasons: Reason[] }
  | { kind: 'failed'; page: Page; error: unknown }
  | { kind: 'masked-again'; entry: SiteEntry };

function excessOf(copy: Session, update: Session, sessions: Session[], policy: Policy): Excess[] {
  const excess = excessOver(copy, update);
  const leavesOutMore = update.leftOut.some((note) => !copy.leftOut.includes(note));
  if (excess.length || !leavesOutMore || !hasNewSteps(copy, update)) return excess;
  // The copy's masks may all be in what is now left out, while the new steps hold the same texts.
  const unselected = disclose(sessions, { ...policy, selection: {} });
  return unselected.some((whole) => showsMaskedText(copy, whole)) ? ['masked-text'] : [];
}

/** Writes one page unless that would share more than its copy. Adds its secrets to `secrets` if they are not yet. */
async function updatePage(
  page: Page,
  site: Site,
  secrets: Set<string>,
  host: Host,
  options: SiteOptions & { isScanned: boolean },
): Promise<PageResult> {
  const { file, listings, review } = page;
  if (review) return updateReviewPage(page, review, site, secrets, host, options);
  const { sessions, policy: asked } = await loadAll(listings, host, options);
  if (!options.isScanned)
    for (const secret of sessions.flatMap((session) => secretsOf(session, asked.rules))) secrets.add(secret);

  const passphrase = await passphraseOf(page, host, options);
  const path = site.copyOf(file);
  if (path) checkReplaceable(path);
  const isLocked = !!path && isEncrypted(path);
  const keep = (reasons: Reason[], copy: Session | null): PageResult => {
    const entry = isLocked ? { file, about: null } : copy && entryOf(file, copy, false);
    return { kind: 'kept', page, entry, reasons };
  };
  if (isLocked && passphrase === undefined && !options.decrypt) return keep(['encrypted'], null);
  const isCompared = !!path && !options.shareMore;
  const copy = isCompared ? await readCopy(file, path, host, passphrase) : null;
  if (isCompared && !copy) return keep(['unreadable'], null);
  // `checkReplaceable` cannot see the comments of an encrypted copy.
  if (copy?.comments.length)
    throw new UserError(`${path} holds comments, and is left as it is. Move it away to replace it.`);

  // A copy does not tell whether its title was chosen or recorded, so any that differs from the record's stays.
  const keptTitle = !!copy && !asked.title && !hasDerivedTitle(copy) && copy.title !== sessions[0]?.title;
  const policy = { ...asked, knownSecrets: [...secrets], title: keptTitle ? copy.title : asked.title };
  options.progress?.start('Masking secrets', 0);
  const [session] = disclose(sessions, policy);
  if (!session) throw new UserError(`${listings[0]?.path} no longer holds that session.`);
  const excess = copy ? excessOf(copy, session, sessions, policy) : [];
  if (excess.length) return keep(excess, copy);

  const entry = await writePage(site, file, [session], { ...options, passphrase });
  const audits = options.audits ? audit(sessions, policy) : [];
  return { kind: 'written', page, entry, sessions: [session], keptTitle, audits };
}

/**
 * Adds pages to a site or updates them, holding one session at a time, and tells what became of each. A secret of any
 * session of the site is masked in all. `secrets` is filled with them, and must not be stored.
 */
export async function* updateSite(
  pages: Page[],
  site: Site,
  host: Host,
  options: SiteOptions,
  secrets = new Set<string>(),
): AsyncGenerator<PageResult> {
  // A broken configuration fails once, rather than for every session.
  await readConfig(host);
  const masks = options.audience !== 'owner';
  if (masks) {
    const recorded = new Set(pages.filter(({ listings }) => !listings[0]?.bundled).map(({ file }) => file));
    const earlier = site.files.filter((file) => !recorded.has(file));
    // The first page gives its secrets when it is loaded to be written.
    const later = pages.slice(1).flatMap(({ listings }) => listings.slice(0, 1));
    const sources = [...(await sourcesOf(earlier, host, options)), ...later];
    for (const secret of await secretsOfAll(sources, host, options)) secrets.add(secret);
  }
  const untouched = new Set(site.files);
  for (const [index, page] of pages.entries()) {
    // As in every format, a title names the first session only.
    const own = { ...options, title: index ? undefined : options.title, isScanned: masks && index > 0 };
    const result = await updatePage(page, site, secrets, host, own).catch(
      (error): PageResult => ({ kind: 'failed', page, error }),
    );
    if (result.kind === 'written') untouched.delete(page.file);
    yield result;
  }
  for await (const entry of maskAgain(site, [...untouched], secrets, host, options))
    yield { kind: 'masked-again', entry };
}
