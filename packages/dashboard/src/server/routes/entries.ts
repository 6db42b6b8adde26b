import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { type Digest, type Hit, resumeCommand, type TurnLines, turnLines } from '@vibe-replay/history';
import { grouped, machineOf } from '@vibe-replay/model';
import type { Entry } from '../../api.ts';

/** The labels beside a title. A new kind is one more line here. */
const marksOf = (listing: Listing): string[] =>
  [
    typeof listing.copyOf === 'string' && 'Migrated copy',
    machineOf(listing) && `On ${machineOf(listing)}`,
    listing.archived && 'Archived',
    listing.host && `From ${listing.host}`,
  ].flatMap((mark) => mark || []);

export function entryOf(listing: Listing, digest: Digest | undefined): Entry {
  const { title, project, assistant, updatedAt } = listing;
  return {
    session: { key: sessionKey(listing), title, marks: marksOf(listing), resume: resumeCommand(listing) },
    project,
    assistant,
    updatedAt,
    digest: digest && {
      branch: digest.branch,
      steps: digest.steps,
      topics: digest.topics,
      quality: digest.quality,
      glance: digest.glance,
    },
    matches: [],
  };
}

/** A session's hits stand together, in its best one's place. */
export function entriesOfHits(hits: Hit[], digests: Map<Listing, Digest>): Entry[] {
  return [...grouped(hits, (hit) => hit.listing ?? hit).values()].map((own) => {
    const [{ listing, prompt }] = own;
    const lines = turnLines(own);
    const matches = own.map(({ step, kind, excerpt }, index) => ({
      step,
      kind,
      excerpt,
      ...(lines[index] as TurnLines),
    }));
    if (listing) return { ...entryOf(listing, digests.get(listing)), matches };
    const { project, assistant, updatedAt } = prompt;
    return { session: null, project, assistant, updatedAt, matches };
  });
}
