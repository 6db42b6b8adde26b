import type { Listing } from '@vibe-replay/discovery';
import { type Commit, commitsAt } from './commit-log.ts';
import { isLinkTo } from './declared.ts';
import { type ManualLink, ManualLinks } from './manual.ts';
import type { Repository } from './repository.ts';

/** The manual links to a commit, also those made before it was rebased. */
export async function manualLinksTo(repository: Repository, revision: string): Promise<ManualLink[]> {
  const [commit] = commitsAt(repository, [repository.hashOf(revision) ?? []].flat());
  return commit ? (await new ManualLinks(repository.host).all()).filter((link) => isLinkTo(link, commit)) : [];
}

/** Links a session to a commit of this repository, in place of any earlier link between the two. */
export async function addLink(
  listing: Listing,
  repository: Repository,
  revision: string,
  { files = [], confidence = 1 }: Partial<ManualLink> = {},
): Promise<ManualLink> {
  const commit = repository.mustHashOf(revision);
  const [found] = commitsAt(repository, [commit]) as [Commit];
  const { authorTime, subject } = found;
  const createdAt = new Date(repository.host.now()).toISOString();
  const link = {
    sessionId: listing.id,
    commit,
    repository: repository.root,
    authorTime,
    subject,
    files,
    confidence,
    createdAt,
  };
  const store = new ManualLinks(repository.host);
  await store.add(link);
  for (const old of await store.all())
    if (old.sessionId === listing.id && old.commit !== commit && isLinkTo(old, found)) await store.remove(old);
  return link;
}
