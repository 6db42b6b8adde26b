import type { Listing } from '@vibe-replay/discovery';
import { type Commit, commitsAt } from './commit-log.ts';
import { type ManualLink, ManualLinks } from './manual.ts';
import type { Repository } from './repository.ts';

/** Links a session to a commit of this repository, in place of any earlier link between the two. */
export async function addLink(
  listing: Listing,
  repository: Repository,
  revision: string,
  { files = [], confidence = 1 }: Partial<ManualLink> = {},
): Promise<ManualLink> {
  const commit = repository.mustHashOf(revision);
  const [{ authorTime, subject }] = commitsAt(repository, [commit]) as [Commit];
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
  await new ManualLinks(repository.host).add(link);
  return link;
}
