import type { Progress } from '@vibe-replay/discovery';
import type { LibraryOptions } from '@vibe-replay/history';
import type { Host } from '@vibe-replay/platform';
import { Caller } from './caller.ts';
import { LastSession } from './last-session.ts';

export interface ServerOptions extends Pick<LibraryOptions, 'workerScript' | 'onNotice'> {
  host: Host;
  version: string;
  /** How long a call waits for indexing, or goes on scanning, before it answers. */
  patienceMs?: number;
}

/** What lasts from one call to the next. */
export class History {
  readonly caller: Caller;
  readonly lastSession = new LastSession();
  private readonly said = new Set<string>();
  /** Of the indexing that this process is doing, or did last. */
  percentIndexed: number | null = null;

  constructor(readonly options: ServerOptions) {
    this.caller = new Caller(options.host);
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
