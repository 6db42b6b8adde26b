import { prepare } from '@vibe-replay/core';
import { type Listing, readConfig, sessionKey } from '@vibe-replay/discovery';
import type { Host } from '@vibe-replay/platform';
import type { Disclosed } from '@vibe-replay/privacy';

const KEPT_MS = 120_000;

/** Keeps the session that was read last for a while, since each further page asks for it again. */
export class LastSession {
  private last: { key: string; session: Disclosed } | undefined;
  private expiry: NodeJS.Timeout | undefined;

  async get(listing: Listing, host: Host): Promise<Disclosed> {
    const key = JSON.stringify([sessionKey(listing), listing.stamp(), await readConfig(host)]);
    if (this.last?.key === key) return this.last.session;
    this.last = undefined;
    const [session] = (await prepare([listing], host, { audience: 'model' })) as [Disclosed];
    this.last = { key, session };
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => {
      this.last = undefined;
    }, KEPT_MS).unref();
    return session;
  }
}
