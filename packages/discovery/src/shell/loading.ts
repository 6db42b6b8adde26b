import type { Session } from '@vibe-replay/model';
import type { Listing, Reader, Source } from '../kit/source.ts';

/** The parser is loaded only when a session is, so `list` does without it. */
export const understood = async (session: Session): Promise<Session> =>
  (await import('./session.ts')).addShellActions(session);

const understanding = (listing: Listing, place?: (session: Session) => Session): Listing => ({
  ...listing,
  ...(listing.twins && { twins: listing.twins.map((twin) => understanding(twin, place)) }),
  load: (progress) => listing.load(progress).then(place).then(understood),
});

/** A reader whose sessions come with their shell commands' actions. */
export const withShellActions = (reader: Reader): Reader => ({
  open: async (path, context) =>
    (await reader.open(path, context))?.map((each) => understanding(each, context.place)) ?? null,
});

/** The same for an assistant, in each of the ways that it gives a session. */
export function sourceWithShellActions(source: Source): Source {
  const { reopen } = source;
  return {
    ...source,
    ...withShellActions(source),
    ...(reopen && { reopen: (moved, host) => reopen(moved, host).then(understood) }),
    async find(context) {
      const found = await source.find(context);
      return { ...found, listings: found.listings.map((each) => understanding(each)) };
    },
  };
}
