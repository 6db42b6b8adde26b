import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type Base,
  chooseInRepository,
  type Destination,
  type DestinationOptions,
  destinationOf,
  fetchBase,
  isGitLab,
  pagesAddress,
  pathIn,
  pushReplays,
  siteOn,
} from '@vibe-replay/core/publish';
import { type ScanReport, toReport } from '@vibe-replay/core/scan';
import { maskAgain, type Page, pageOfReview, pagesOf, type Site, updateSite } from '@vibe-replay/core/site';
import type { Listing } from '@vibe-replay/discovery';
import type { SiteEntry } from '@vibe-replay/export/site';
import { formatBytes, oneLine, plural, UsageError, UserError } from '@vibe-replay/model';
import { statOf, temporaryBeside } from '@vibe-replay/platform';
import { chooseAll, chooser, reviewNamedBy } from '../../choose.ts';
import { host, withTilde } from '../../host.ts';
import { KEPT_TITLE, nameOf, toSiteOptions, whyKept } from '../../site-options.ts';
import { agrees } from '../../terminal/confirm.ts';
import { reportOn } from '../../terminal/report.ts';
import { reportOnReview } from '../../terminal/review-report.ts';
import { describeFindings } from '../../terminal/scan-text.ts';
import { clearProgress, isInteractive, print, say, warn } from '../../terminal/terminal.ts';
import { SIGNALS, writeFile } from '../../write-output.ts';
import { toFilters, type UpdateOptions } from '../options.ts';

type PublishOptions = UpdateOptions & DestinationOptions & { yes?: boolean; dryRun?: boolean };

/** A replay that is ready to be pushed, and the words that say what it is. */
interface Staged {
  entry: SiteEntry;
  note: string;
}

/** A private folder that is removed when the process ends, also by a signal, or else by the next run. */
function scratchFolder(): string {
  const folder = mkdtempSync(temporaryBeside(join(tmpdir(), 'publish')));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  process.once('exit', remove);
  for (const signal of SIGNALS) {
    process.once(signal, () => {
      remove();
      process.kill(process.pid, signal);
    });
  }
  return folder;
}

function showPlan(destination: Destination, base: Base, staged: Staged[], scratch: string): void {
  const { remote, url, branch } = destination;
  say(`To ${url} (${remote}), ${base.tip ? 'branch' : 'new branch'} ${branch}:`, 'bold');
  for (const { entry, note } of staged) {
    const { file, about } = entry;
    const path = pathIn(destination, file);
    const earlier = base.entries.find((each) => each.file === file);
    const size = formatBytes(statOf(join(scratch, file))?.size ?? 0);
    say(`  ${base.replays.has(file) ? 'replace' : 'add'} ${path} (${size}${about ? '' : ', encrypted'}), ${note}`);
    if (earlier?.about && !about) warn(`${path} was published unencrypted. Git history keeps that copy and its title.`);
    if (earlier?.about === null && about) warn(`${path} is encrypted there, and would no longer be.`);
  }
  say('A Pages site can be public even where its repository is private.', 'dim');
}

function originOf({ listings, review }: Page): string {
  const project = listings[0]?.project;
  if (review) return 'a review';
  return project ? `from ${oneLine(withTilde(project), 200)}` : 'of no project';
}

async function mayPush(count: number): Promise<boolean> {
  const unanswered = 'Nothing was pushed. Outside a terminal, add --yes to push.';
  if (!isInteractive()) throw new UsageError(unanswered);
  return agrees(`Push ${plural(count, 'replay')}?`, unanswered);
}

export async function publish(args: string[], options: PublishOptions): Promise<void> {
  const destination = destinationOf(options, host);
  const { url, branch, folder } = destination;
  const review = await reviewNamedBy(args, options);
  const inRepository = async (wanted?: 'latest'): Promise<Listing[]> =>
    chooseInRepository(chooser, wanted, await toFilters(options, host));
  const pages = review ? [pageOfReview(review)] : pagesOf(await chooseAll(args, options, inRepository));
  const siteOptions = { ...(await toSiteOptions(options)), audits: true };
  // Git may ask for a password on the terminal.
  clearProgress();
  const files = pages.map(({ file }) => file);
  const base = fetchBase(destination, files);
  const scratch = scratchFolder();
  const write: Site['write'] = (file, pieces, isPrivate) => writeFile(join(scratch, file), pieces, { isPrivate });
  const site = siteOn(base, destination, scratch, write);
  const secrets = new Set<string>();
  const staged: Staged[] = [];
  const scans: ScanReport[] = [];
  for await (const result of updateSite(pages, site, host, siteOptions, secrets)) {
    if (result.kind === 'failed') throw result.error;
    if (result.kind === 'kept') {
      const why = whyKept(`${pathIn(destination, result.page.file)} on ${branch}`, result.reasons);
      throw new UserError(`${nameOf(result.page)} was not published, and nothing was pushed: ${why}`);
    }
    if (result.kind === 'masked-again') {
      staged.push({ entry: result.entry, note: "to mask another session's secret, which git history keeps" });
      continue;
    }
    if (result.review) reportOnReview({ review: result.review, sessions: result.sessions }, options);
    else reportOn(result.sessions, options);
    if (result.keptTitle) say(`${nameOf(result.page)} ${KEPT_TITLE}`, 'dim');
    scans.push(...result.audits.map(toReport));
    staged.push({ entry: result.entry, note: originOf(result.page) });
  }
  print(`\n${describeFindings(scans, options.redact !== false)}\n`);
  showPlan(destination, base, staged, scratch);
  const added = staged.map(({ entry }) => entry);
  const address = pagesAddress(url, folder, base.cname);
  if (address) say(`The index will be at ${address}`);
  if (options.dryRun || !(options.yes || (await mayPush(added.length)))) return say('Nothing was pushed.');

  const pushed = await pushReplays(base, destination, added, scratch, async (now, changed) => {
    say(`Someone else pushed to ${branch} first. Building on their commit.`);
    const theirs = siteOn(now, destination, scratch, write);
    const entries: SiteEntry[] = [];
    for await (const entry of maskAgain(theirs, changed, secrets, host, siteOptions)) entries.push(entry);
    clearProgress();
    return entries;
  });
  say(pushed ? `Pushed ${plural(added.length, 'replay')} to ${branch}.` : `${branch} is already up to date.`, 'green');
  const howToServe = isGitLab(url) ? 'add a "pages" CI job to' : 'turn on Pages for';
  if (!base.tip) say(`To serve it, ${howToServe} ${branch}.`);
  if (address) for (const file of files) print(address + file);
}
