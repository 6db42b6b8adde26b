import { join } from 'node:path';
import { toSelection } from '@vibe-replay/core';
import {
  addToIndex,
  chooseForSite,
  entriesIn,
  pageOfReview,
  pagesOf,
  siteIn,
  updateSite,
} from '@vibe-replay/core/site';
import { type Listing, readConfig } from '@vibe-replay/discovery';
import { INDEX_NAME, type SiteEntry } from '@vibe-replay/export/site';
import { type MaskCounts, messageOf, plural, UsageError } from '@vibe-replay/model';
import { addCounts } from '@vibe-replay/privacy';
import { chooseAll, chooser, namesSessions, reviewNamedBy } from '../../choose.ts';
import { host } from '../../host.ts';
import { KEPT_TITLE, nameOf, toSiteOptions, whyKept } from '../../site-options.ts';
import { isStdout, targetFile } from '../../target.ts';
import { reportMasked } from '../../terminal/report.ts';
import { fail, say, warn } from '../../terminal/terminal.ts';
import { writeFile } from '../../write-output.ts';
import { toFilters, type UpdateOptions } from '../options.ts';

async function chooseInBulk(folder: string, options: UpdateOptions): Promise<Listing[]> {
  // A bad range fails once here, rather than for every session.
  toSelection(options);
  return chooseForSite(chooser, folder, await toFilters(options, host));
}

export async function exportSite(args: string[], options: UpdateOptions): Promise<void> {
  const folder = options.output ?? 'site';
  if (!folder || isStdout(folder)) throw new UsageError('A site is a folder. Name one with -o.');
  const isBulk = !namesSessions(args, options);
  const newestOwn = async (): Promise<Listing[]> => (await chooseInBulk(folder, options)).slice(0, 1);
  const review = await reviewNamedBy(args, options);
  const pages = review
    ? [pageOfReview(review)]
    : pagesOf(await (isBulk ? chooseInBulk(folder, options) : chooseAll(args, options, newestOwn)));
  const siteOptions = await toSiteOptions(options);
  // A broken configuration fails before the folder is made.
  await readConfig(host);
  const before = entriesIn(folder);
  const site = siteIn(folder, async (file, pieces, isPrivate) =>
    writeFile(await targetFile(join(folder, file), file, [], { keepsComments: true }), pieces, { isPrivate }),
  );
  const changed: SiteEntry[] = [];
  const masked: (MaskCounts | null)[] = [];
  const saveIndex = () => addToIndex(folder, site, changed, host, masked.includes(null));
  let kept = 0;
  let failed = 0;
  const refuse = (message: string): void => {
    fail(message);
    failed++;
  };

  for await (const result of updateSite(pages, site, host, siteOptions)) {
    if (result.kind === 'failed') {
      refuse(`${nameOf(result.page)} was not written: ${messageOf(result.error)}`);
    } else if (result.kind === 'masked-again') {
      if (before.has(result.entry.file)) changed.push(result.entry);
      say(`Masked another session's secret in ${join(folder, result.entry.file)}.`);
    } else if (result.kind === 'kept') {
      if (result.entry) changed.push(result.entry);
      const why = whyKept(join(folder, result.page.file), result.reasons);
      if (isBulk) {
        say(`${nameOf(result.page)} was kept as it is: ${why}`);
        kept++;
      } else refuse(`${nameOf(result.page)} was not written: ${why}`);
    } else {
      const { page, entry, sessions } = result;
      const warnings = sessions.flatMap((session) => session.warnings).length;
      const path = join(folder, page.file);
      const earlier = before.get(entry.file);
      changed.push(entry);
      const counts = [result.review ?? [], sessions].flat().map((each) => each.masked);
      masked.push(counts.includes(null) ? null : addCounts(counts));
      // At once, so that an interrupted run leaves no title beside an encrypted replay.
      if (earlier?.about && !entry.about) await saveIndex();
      if (earlier?.about === null && entry.about) warn(`${path} was encrypted, and no longer is.`);
      if (warnings) warn(`${nameOf(page)} has ${plural(warnings, 'warning')}: see ${path}.`);
      if (result.keptTitle) say(`${nameOf(page)} ${KEPT_TITLE}`, 'dim');
      if (!entry.about) say(`${nameOf(page)}, encrypted: ${path}`);
    }
  }
  if (failed && !changed.length) return;
  const entries = await saveIndex();
  if (masked.length) {
    reportMasked(masked, options);
    if (options.withFiles) say('The whole of each edited file is included.');
  } else if (failed) return;
  const plain = entries.filter(({ about }) => about).length;
  if (options.encrypt && plain) warn(`The site also has ${plural(plain, 'replay')} without a passphrase.`);
  const counts = [`Wrote ${plural(masked.length, 'replay')}`, kept && `kept ${kept}`, failed && `${failed} failed`];
  say(`${counts.filter(Boolean).join('; ')}. ${join(folder, INDEX_NAME)} lists ${entries.length}.`, 'green');
}
