import { type Listing, NO_PROGRESS } from '@vibe-replay/discovery';
import { type Session, titleOf } from '@vibe-replay/model';
import { maskSecrets, type OwnRules } from '@vibe-replay/privacy';

const KEPT_MS = 120_000;
const MOST_REMEMBERED = 2000;

const keyOf = (listing: Listing, rules: OwnRules): string =>
  JSON.stringify([listing.source, listing.id, listing.stamp(), rules]);

/** Whole sessions with their secrets masked. The last one is kept for a while, since paging asks for it again. */
export class MaskedSessions {
  private last: { key: string; session: Session } | undefined;
  private expiry: NodeJS.Timeout | undefined;
  private readonly derived = new Map<string, unknown>();

  async get(listing: Listing, rules: OwnRules): Promise<Session> {
    const key = keyOf(listing, rules);
    if (this.last?.key === key) return this.last.session;
    this.last = undefined;
    const whole = await listing.load(NO_PROGRESS);
    const changes = whole.changes.map((change) => ({ ...change, versions: null }));
    const masked = maskSecrets({ ...whole, changes }, rules);
    const session = { ...masked, title: titleOf(masked) };
    this.last = { key, session };
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => {
      this.last = undefined;
    }, KEPT_MS).unref();
    return session;
  }

  /** Something small from a session, remembered under `name` until the session or the rules change. */
  async derive<Value>(
    listing: Listing,
    rules: OwnRules,
    name: string,
    compute: (session: Session) => Value,
  ): Promise<Value> {
    const key = name + keyOf(listing, rules);
    if (this.derived.has(key)) return this.derived.get(key) as Value;
    const value = compute(await this.get(listing, rules));
    if (this.derived.size >= MOST_REMEMBERED) this.derived.clear();
    // A copy, since a slice of a string keeps all of it in memory.
    this.derived.set(key, structuredClone(value));
    return value;
  }
}
