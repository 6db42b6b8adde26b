import { type CallerFinder, type Listing, SOURCES } from '@vibe-replay/discovery';
import type { Fields } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';

/** Tells which session is calling, for the assistants that give a sign of that. */
export class Caller {
  /** By source name. */
  private readonly finders = new Map<string, Promise<CallerFinder>>();

  constructor(host: Host) {
    for (const source of SOURCES) if (source.callerFinder) this.finders.set(source.name, source.callerFinder(host));
  }

  async among(listings: Listing[], meta: Fields): Promise<Listing | undefined> {
    for (const [name, finder] of this.finders) {
      const find = await finder;
      const own = listings.filter(({ source }) => source === name);
      const caller = await find(own, meta);
      if (caller) return caller;
    }
    return undefined;
  }
}
