import { prepare } from '@vibe-replay/core';
import {
  type CallerFinder,
  type Listing,
  type Progress,
  readConfig,
  SOURCES,
  sessionKey,
} from '@vibe-replay/discovery';
import type { LibraryOptions } from '@vibe-replay/history';
import type { Fields } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import type { Disclosed } from '@vibe-replay/privacy';

export interface ServerOptions extends Pick<LibraryOptions, 'workerScript' | 'onNotice'> {
  host: Host;
  version: string;
  /** How long a call waits for indexing, or goes on scanning, before it answers. */
  patienceMs?: number;
}

const KEPT_MS = 120_000;

/** Keeps the session that was read last for a while, since each further page asks for it again. */
class LastSession {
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

/** What lasts from one call to the next. */
export class History {
  /** By source name, for the assistants that give a sign of which session is calling. */
  private readonly callerFinders = new Map<string, Promise<CallerFinder>>();
  readonly lastSession = new LastSession();
  private readonly said = new Set<string>();
  /** Of the indexing that this process is doing, or did last. */
  percentIndexed: number | null = null;

  constructor(readonly options: ServerOptions) {
    for (const { name, callerFinder } of SOURCES)
      if (callerFinder) this.callerFinders.set(name, callerFinder(options.host));
  }

  async callerAmong(listings: Listing[], meta: Fields): Promise<Listing | undefined> {
    for (const [name, finder] of this.callerFinders) {
      const own = listings.filter(({ source }) => source === name);
      const caller = await (await finder)(own, meta);
      if (caller) return caller;
    }
  }

  /** Logs a message the first time. */
  notify(message: string): void {
    if (!this.said.has(message)) this.options.onNotice?.(message);
    this.said.add(message);
  }

  progress(): Progress {
    let isIndexing = false;
    let total = 0;
    let done = 0;
    return {
      start: (_label, amount, kind) => {
        isIndexing = kind === 'indexing';
        total = amount;
        done = 0;
      },
      advance: (amount) => {
        done += amount;
        if (isIndexing) this.percentIndexed = done < total ? Math.floor((100 * done) / total) : null;
      },
    };
  }
}
