import { type Cache, type Listing, NO_PROGRESS, sessionKey } from '@vibe-replay/discovery';
import { agree, fields, flatten, grouped, records, type Session, string } from '@vibe-replay/model';
import { sha256, statOf } from '@vibe-replay/platform';

/** A prompt, by its recorded time and a hash of its text. Text from which a secret was removed has no hash. */
interface Mark {
  time: string | null;
  hash: string | null;
}

/** Enough of a session to tell a copy of it from another conversation. */
interface Outline {
  prompts: Mark[];
  /** Its steps and requests together. A sub-agent that only reviews has no steps. */
  size: number;
  /** The last time that it recorded. A file's date would not do, since copying renews that. */
  end: string | null;
}

function outlineOf(session: Session): Outline {
  const events = flatten(session.events);
  const prompts = events
    .filter((event) => event.type === 'prompt')
    .map(({ text, time, timeInferred }) => ({
      time: timeInferred ? null : time,
      hash: /REDACTED|\[masked:/.test(text) ? null : sha256(text).slice(0, 8),
    }));
  const times = events.flatMap(({ time, timeInferred }) => (time && !timeInferred ? time : []));
  return { prompts, size: events.length + session.usage.length, end: times.sort().at(-1) ?? null };
}

/** Null if the session cannot be read. */
async function outline(listing: Listing, cache: Cache): Promise<Outline | null> {
  const topic = `outline ${listing.id}`;
  const stamp = listing.stamp();
  const read = (): Promise<Outline | null> => listing.load(NO_PROGRESS).then(outlineOf, () => null);
  const { prompts, size, end } = fields(
    cache.get(listing.path, topic, stamp) ?? cache.set(listing.path, topic, stamp, await read()),
  );
  if (typeof size !== 'number') return null;
  return {
    prompts: records(prompts).map(({ time, hash }) => ({ time: string(time), hash: string(hash) })),
    size,
    end: string(end),
  };
}

const hasAllOf = (whole: Outline, part: Outline): boolean =>
  part.prompts.every(({ time, hash }) => whole.prompts.some((own) => agree(own.time, time) && agree(own.hash, hash)));

/** Compares two copies without reading them. Files go by size, since copying can renew a date; a database's sessions by date. */
function looksIdentical(a: Listing, b: Listing): boolean {
  if (a.title !== b.title || a.paths?.length !== b.paths?.length) return false;
  return /db$/.test(a.path) ? a.updatedAt === b.updatedAt : statOf(a.path)?.size === statOf(b.path)?.size;
}

/** An assistant's own record ranks above an archived one, that above a whole replay, and that above an excerpt. */
function rank({ archived, bundled, isExcerpt }: Listing): number {
  if (bundled) return isExcerpt ? 0 : 1;
  return archived ? 2 : 3;
}

/** The one that stands for both, which is `known` where they are equal. Null if each has a prompt that the other lacks. */
async function fullerOf(known: Listing, other: Listing, cache: Cache): Promise<Listing | null> {
  const isLater = (other.updatedAt ?? '') > (known.updatedAt ?? '');
  // A replay is masked and can be cut, so its text tells nothing.
  if (known.bundled || other.bundled)
    return rank(other) > rank(known) || (rank(other) === rank(known) && isLater) ? other : known;
  // Another machine's home or archive can repeat thousands of sessions, and reading them all would take minutes.
  if (known.host !== other.host || known.stamp() === other.stamp()) {
    const isArchived = known.archived || other.archived;
    if (isArchived && known.title === other.title) return isLater && known.archived ? other : known;
    if (looksIdentical(known, other)) return known;
  }
  const ours = await outline(known, cache);
  const theirs = await outline(other, cache);
  // One that cannot be read stays in the list, so that whatever reads it reports why.
  if (!ours || !theirs) return null;
  const covers = hasAllOf(ours, theirs);
  const isCovered = hasAllOf(theirs, ours);
  if (!covers && !isCovered) return null;
  if (rank(other) < rank(known)) return known;
  if (covers !== isCovered) return covers ? known : other;
  if (ours.end && theirs.end && ours.end !== theirs.end) return theirs.end > ours.end ? other : known;
  return theirs.size > ours.size ? other : known;
}

/** A further conversation with an id that is taken is called `ID@TAG`. An archived one has a tag already. */
function renamed(original: Listing): Listing {
  const id = `${original.id}@${string(fields(original).tag) ?? sha256(original.path).slice(0, 8)}`;
  return { ...original, id, original, load: async (progress) => ({ ...(await original.load(progress)), id }) };
}

/** The part of such a name that the assistant recorded. */
export const withoutTag = (id: string): string => id.replace(/@[0-9a-f]{0,8}$/, '');

/** Whether it is a file of this machine's assistant. */
const isOwn = ({ host, archived, bundled }: Listing): boolean => !host && !archived && !bundled;

async function conversationsAmong(same: Listing[], cache: Cache): Promise<Listing[]> {
  const conversations: { fullest: Listing; copies: Listing[] }[] = [];
  for (const listing of same) {
    let isCopy = false;
    for (const conversation of conversations) {
      const fuller = await fullerOf(conversation.fullest, listing, cache);
      if (!fuller) continue;
      conversation.fullest = fuller;
      conversation.copies.push(listing);
      isCopy = true;
      break;
    }
    if (!isCopy) conversations.push({ fullest: listing, copies: [listing] });
  }
  return conversations.map(({ fullest, copies }, index) => {
    const own = copies.filter(isOwn);
    const live = own.includes(fullest) ? fullest : own[0];
    if (live && own.length > 1) live.twins = own.filter((copy) => copy !== live);
    if (live !== fullest) fullest.live = live;
    return index ? renamed(fullest) : fullest;
  });
}

/** A sub-agent that one place has alone can be part of its parent in another. */
function withoutNested(listings: Listing[]): Listing[] {
  const parents = new Map<string, Listing>();
  for (const parent of listings)
    for (const id of parent.agentIds ?? []) if (id !== parent.id) parents.set(sessionKey({ ...parent, id }), parent);
  for (const listing of listings) {
    const parent = parents.get(sessionKey(listing));
    if (parent && isOwn(listing)) parent.liveAgents = [...(parent.liveAgents ?? []), listing];
  }
  return listings.filter((listing) => !parents.has(sessionKey(listing)));
}

/** Each conversation once, by its fullest copy. Of listings with one id, the earlier is preferred and keeps that id. */
export async function eachOnce(listings: Listing[], cache: Cache): Promise<Listing[]> {
  const unique: Listing[] = [];
  for (const same of grouped(listings, sessionKey).values())
    unique.push(...(same.length > 1 ? await conversationsAmong(same, cache) : same));
  return withoutNested(unique);
}
