import { resolve } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { choose, isPath } from '@vibe-replay/core/choose';
import type { Listing } from '@vibe-replay/discovery';
import { addLink, ManualLinks, manualLinksTo, Repository } from '@vibe-replay/history/links';
import { oneLine, UsageError, UserError } from '@vibe-replay/model';
import { chooser } from '../../choose.ts';
import { host } from '../../host.ts';
import { shortIds } from '../../terminal/listing-text.ts';
import { tableLines } from '../../terminal/table.ts';
import { print, printJson, progress, say } from '../../terminal/terminal.ts';

export interface LinkOptions {
  repo?: string;
  json?: boolean;
}

export async function sessionCalled(wanted: string): Promise<Listing> {
  if (!wanted || isPath(wanted)) throw new UsageError('Name the session by its id, the start of that, or "latest".');
  return (await choose(chooser, wanted, {}))[0] as Listing;
}

export const repositoryOf = ({ repo }: LinkOptions): Repository => Repository.at(host, resolve(repo ?? '.'));

export async function add(
  session: string,
  commit: string,
  options: LinkOptions & { files?: string; confidence?: number },
): Promise<void> {
  const listing = await sessionCalled(session);
  const repository =
    (!options.repo && !Repository.find(host, host.cwd) && Repository.find(host, listing.project ?? '')) ||
    repositoryOf(options);
  const files = options.files?.split(',').flatMap((name) => name.trim() || []);
  const link = await addLink(listing, repository, commit, { files, confidence: options.confidence });
  if (options.json) printJson(link);
  const subject = oneLine(link.subject ?? '', 60);
  say(`Linked "${oneLine(listing.title, 60)}" to ${link.commit.slice(0, 7)} ${subject}`, 'green');
}

/** Neither the session nor the commit need still exist. */
export async function remove(session: string, commit: string, options: LinkOptions): Promise<void> {
  const store = new ManualLinks(host);
  const id = session === 'latest' ? (await sessionCalled(session)).id : session;
  const repository = Repository.find(host, resolve(options.repo ?? '.'));
  const hashes = (repository ? await manualLinksTo(repository, commit) : []).map((link) => link.commit);
  const [link, other] = (await store.all()).filter(
    (each) => each.sessionId.startsWith(id) && (each.commit.startsWith(commit) || hashes.includes(each.commit)),
  );
  if (!link || !id || !commit) throw new UserError('There is no such manual link. "vibe-replay link list" shows them.');
  if (other) throw new UserError('Several links match. Give more of the id and the hash.');
  await store.remove(link);
  say(`Removed the link from ${link.sessionId} to ${link.commit.slice(0, 7)}`, 'green');
}

export async function list({ json }: LinkOptions): Promise<void> {
  const links = (await new ManualLinks(host).all()).toReversed();
  if (json) return printJson(links);
  if (!links.length) return say('There are no manual links. "vibe-replay why" needs none, and "link add" makes one.');
  const { listings } = await findSessions(host, {}, progress);
  const ids = shortIds(listings);
  const rows = links.map(({ commit, subject, sessionId, confidence }) => [
    commit.slice(0, 7),
    subject ?? '',
    ids[listings.findIndex(({ id }) => id === sessionId)] ?? sessionId,
    listings.find(({ id }) => id === sessionId)?.title ?? 'not on this machine',
    `${Math.round(confidence * 100)}%`,
  ]);
  print(tableLines(['COMMIT', 'SUBJECT', 'SESSION', 'TITLE', 'CONFIDENCE'], rows, [1, 3]).join('\n'));
}
