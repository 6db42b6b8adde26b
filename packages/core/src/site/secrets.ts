import { findSessions } from '@vibe-replay/catalogue';
import { isEncrypted, isReviewFile, type Listing, openFile } from '@vibe-replay/discovery';
import { replayName, type SiteEntry } from '@vibe-replay/export/site';
import { hasDerivedTitle, messageOf, UserError } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { disclose, secretsOf, secretTester } from '@vibe-replay/privacy';
import { type Loaded, loadAll, withPassphrase } from '../prepare.ts';
import { type Site, type SiteOptions, writePage } from './page.ts';
import { maskReviewAgain } from './review.ts';

/** The records of these replays, where this machine still has them. A replay is none: its secrets are masked. */
export async function sourcesOf(files: string[], host: Host, { progress }: SiteOptions): Promise<Listing[]> {
  if (!files.length) return [];
  const wanted = new Set(files);
  const { listings } = await findSessions(host, {}, progress);
  return listings.filter((listing) => !listing.bundled && wanted.has(replayName(listing)));
}

/** Reads one session at a time. One that cannot be read gives nothing away. */
export async function secretsOfAll(listings: Listing[], host: Host, options: SiteOptions): Promise<Set<string>> {
  const secrets = new Set<string>();
  for (const listing of listings) {
    try {
      const { sessions, policy } = await loadAll([listing], host, options);
      for (const secret of sessions.flatMap((session) => secretsOf(session, policy.rules))) secrets.add(secret);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
  return secrets;
}

/**
 * Masks these secrets in replays that are already in a site, and changes nothing else of what was chosen for them.
 * Gives the new entry of each that showed one. A replay that was shared unmasked is left so.
 */
export async function* maskAgain(
  site: Site,
  files: string[],
  secrets: Set<string>,
  host: Host,
  options: SiteOptions,
): AsyncGenerator<SiteEntry> {
  if (!secrets.size) return;
  const showsSecret = secretTester(secrets);
  const forPages = { audience: 'others' as const, withFiles: true, knownSecrets: [...secrets] };
  for (const file of files) {
    const path = site.copyOf(file);
    if (!path) continue;
    let passphrase: string | undefined;
    let loaded: Loaded;
    try {
      if (isEncrypted(path)) {
        passphrase = options.passphrase;
        if (passphrase === undefined) continue;
      }
      if (isReviewFile(path)) {
        const again = { ...forPages, assets: options.assets, passphrase };
        const entry = await maskReviewAgain(site, file, path, showsSecret, host, again);
        if (entry) yield entry;
        continue;
      }
      loaded = await loadAll(await openFile(path, withPassphrase(host, passphrase)), host, forPages);
    } catch (error) {
      options.onWarning?.(`${file} was not checked for the other sessions' secrets: ${messageOf(error)}`);
      continue;
    }
    if (!loaded.sessions.some((session) => session.masked && showsSecret(session))) continue;
    // A title that was cut from the first prompt can end in the middle of a secret, so it is made again.
    const untitled = loaded.sessions.map((session) => (hasDerivedTitle(session) ? { ...session, title: '' } : session));
    const [first, ...others] = disclose(untitled, loaded.policy);
    if (first) yield await writePage(site, file, [first, ...others], { ...options, passphrase });
  }
}
