import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { statOf } from '@vibe-replay/discovery';
import type { SiteEntry } from '@vibe-replay/export/site';
import { formatBytes, plural } from '@vibe-replay/model';
import { temporaryBeside } from '@vibe-replay/storage';
import { agrees } from '../confirm.ts';
import type { SessionOptions } from '../options.ts';
import { chooseAll, passphraseFor } from '../prepare.ts';
import { isGitLab, pagesAddress } from '../publish/address.ts';
import { type Base, fetchBase, pathIn } from '../publish/branch.ts';
import { type Destination, type DestinationOptions, destinationOf } from '../publish/destination.ts';
import { pushReplays } from '../publish/push.ts';
import { reportOn } from '../report.ts';
import { scanText } from '../scan-report.ts';
import { pagesOf, writePage } from '../site-replays.ts';
import { isInteractive, print, say, UsageError, warn } from '../terminal.ts';
import { SIGNALS } from '../write-output.ts';

type PublishOptions = SessionOptions & DestinationOptions & { yes?: boolean; dryRun?: boolean };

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

function showPlan(destination: Destination, base: Base, added: SiteEntry[], scratch: string): void {
  const { remote, url, branch } = destination;
  say(`To ${url} (${remote}), ${base.tip ? 'branch' : 'new branch'} ${branch}:`, 'bold');
  for (const { file, about } of added) {
    const path = pathIn(destination, file);
    const earlier = base.entries.find((entry) => entry.file === file);
    const size = formatBytes(statOf(join(scratch, file))?.size ?? 0);
    say(`  ${earlier ? 'replace' : 'add'} ${path} (${size}${about ? '' : ', encrypted'})`);
    if (earlier?.about && !about) warn(`${path} was published unencrypted. Git history keeps that copy and its title.`);
    if (earlier?.about === null && about) warn(`${path} is encrypted there, and would no longer be.`);
  }
  say('A Pages site can be public even where its repository is private.', 'dim');
}

async function mayPush(count: number): Promise<boolean> {
  const unanswered = 'Nothing was pushed. Outside a terminal, add --yes to push.';
  if (!isInteractive()) throw new UsageError(unanswered);
  return agrees(`Push ${plural(count, 'replay')}?`, unanswered);
}

export async function publish(args: string[], options: PublishOptions): Promise<void> {
  const destination = destinationOf(options);
  const { url, branch, folder } = destination;
  const listings = await chooseAll(args, options);
  const pages = pagesOf(listings, options);
  const passphrase = await passphraseFor(options);
  const base = fetchBase(
    destination,
    pages.map(({ file }) => file),
  );
  const scratch = scratchFolder();
  const added: SiteEntry[] = [];
  for (const page of pages) {
    const { entry, session } = await writePage(page, join(scratch, page.file), passphrase);
    reportOn([session], options);
    added.push(entry);
  }
  // After writing, so that the scan covers all that is pushed even if a session is still growing.
  const scan = (await scanText(listings, options)).trimEnd();
  if (scan) print(scan);
  showPlan(destination, base, added, scratch);
  const address = pagesAddress(url, folder, base.cname);
  if (address) say(`The index will be at ${address}`);
  if (options.dryRun || !(options.yes || (await mayPush(added.length)))) return say('Nothing was pushed.');

  const pushed = pushReplays(base, destination, added, scratch);
  say(pushed ? `Pushed ${plural(added.length, 'replay')} to ${branch}.` : `${branch} is already up to date.`, 'green');
  if (!base.tip) {
    say(
      isGitLab(url) ? `To serve it, add a "pages" CI job to ${branch}.` : `To serve it, turn on Pages for ${branch}.`,
    );
  }
  if (address) for (const { file } of added) print(address + file);
}
