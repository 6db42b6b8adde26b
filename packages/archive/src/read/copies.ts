import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { type ArchivedListing, copiesBeside, latestOfEach } from './find.ts';

/** Names one archived copy of a session, wherever a command takes a session. */
export const copyName = ({ id, tag }: ArchivedListing): string => `${id}@${tag}`;

/** The parts of a copy's name, whose id can be cut short. Null for any other text. */
export function parseCopyName(text: string): { idPrefix: string; tag: string } | null {
  const [, idPrefix, tag] = /^(.+)@([0-9a-f]{8})$/.exec(text.toLowerCase()) ?? [];
  return idPrefix && tag ? { idPrefix, tag } : null;
}

/** Every different copy in these entries. */
export function copiesIn(entries: ArchivedListing[], host: Host): ArchivedListing[] {
  const all = entries.flatMap((entry) => (entry.tags.length > 1 ? copiesBeside(entry, host) : entry));
  return [...new Map(all.map((copy) => [copyName(copy), copy])).values()];
}

/** The copies that these listings do not show: what a session was before it lost something, or another file with its id. */
export function otherCopies(listings: Listing[], entries: ArchivedListing[], host: Host): ArchivedListing[] {
  const shown = new Map(listings.map((listing) => [sessionKey(listing), listing]));
  const theirs = entries.filter((entry) => shown.has(sessionKey(entry)));
  // A session that is in use can have moved on since it was archived, so its stamp may match none.
  const current = [...grouped(theirs, sessionKey)].flatMap(
    ([key, own]) => own.find((entry) => entry.stamp() === shown.get(key)?.stamp()) ?? latestOfEach(own),
  );
  const names = new Set(current.map(copyName));
  return copiesIn(theirs, host).filter((copy) => !names.has(copyName(copy)));
}
