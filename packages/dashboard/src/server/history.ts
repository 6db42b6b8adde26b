import { isDeepStrictEqual } from 'node:util';
import { type Listing, type Progress, sessionKey } from '@vibe-replay/discovery';
import { Library, type LibraryOptions } from '@vibe-replay/history';
import { messageOf } from '@vibe-replay/model';
import { type Host, sha256 } from '@vibe-replay/platform';
import type { Status } from '../api.ts';

export const revisionOf = (...listings: Listing[]): string =>
  sha256(listings.map((listing) => `${sessionKey(listing)} ${listing.title} ${listing.stamp()}`));

interface Look {
  library: Library;
  revision: string;
  byKey: Map<string, Listing>;
  /** What reading its sessions has met. */
  notices: Set<string>;
}

/** The folders are looked at again at most this often, and for at most a tenth of the time. */
const SHORTEST_REST_MS = 1000;
const REST_FACTOR = 9;
const LONGEST_REST_MS = 15_000;

/** The library as it is now. Nothing is watched: the folders are looked at only while a page asks. */
export class History {
  indexing: Status['indexing'] = { label: 'Finding sessions', share: 0 };
  private readonly told = new Set<string>();
  /** What the latest look at the folders met. */
  private metLooking: string[] = [];
  private readonly indexed: Promise<void>;
  private finishIndex = (): void => {};
  private last?: Look;
  private looking?: Promise<Look>;
  private restsUntil = 0;

  constructor(
    readonly host: Host,
    private readonly options: LibraryOptions,
  ) {
    this.indexed = new Promise((resolve) => {
      this.finishIndex = resolve;
    });
  }

  /** The warnings that still hold. */
  get notices(): string[] {
    return [...new Set([...this.metLooking, ...(this.last?.notices ?? [])])];
  }

  /** Each look meets the same damaged files, so the terminal is told of each once. */
  private notify(message: string, notices?: Set<string>): void {
    if (!this.told.has(message)) this.options.onNotice?.(message);
    this.told.add(message);
    notices?.add(message);
  }

  private firstProgress(): Progress {
    let total = 0;
    return {
      start: (label, size) => {
        total = size;
        this.indexing &&= { label, share: 0 };
      },
      advance: (amount) => {
        if (this.indexing && total) this.indexing.share = Math.min(1, this.indexing.share + amount / total);
      },
    };
  }

  private async lookAgain(): Promise<Look> {
    const started = performance.now();
    const progress = this.last ? undefined : this.firstProgress();
    const notices = new Set<string>();
    const onNotice = (message: string): void => this.notify(message, notices);
    const library = await Library.open(this.host, { ...this.options, progress, onNotice });
    const { bySource, archive } = library.catalogue;
    for (const { path, reason, failed } of [archive, ...bySource].flatMap(({ skipped }) => skipped))
      if (failed) onNotice(`Skipped ${path}: ${reason}.`);
    this.metLooking = [...notices];
    notices.clear();
    const revision = revisionOf(...library.listings);
    // An unchanged library keeps what it has read.
    if (revision !== this.last?.revision || !isDeepStrictEqual(library.rules, this.last.library.rules))
      this.last = {
        library,
        revision,
        notices,
        byKey: new Map(library.listings.map((each) => [sessionKey(each), each])),
      };
    const now = performance.now();
    this.restsUntil = now + Math.min(LONGEST_REST_MS, Math.max(SHORTEST_REST_MS, REST_FACTOR * (now - started)));
    return this.last;
  }

  async look(): Promise<Look> {
    if (this.last && performance.now() < this.restsUntil) return this.last;
    this.looking ??= this.lookAgain().finally(() => {
      this.looking = undefined;
    });
    return this.looking;
  }

  /** For what reads every session, which the first index is doing already. */
  async whenIndexed(): Promise<Library> {
    await this.indexed;
    return (await this.look()).library;
  }

  async indexAll(): Promise<void> {
    try {
      const { library } = await this.look();
      await library.index(library.listings);
    } catch (error) {
      this.notify(`The index could not be built. ${messageOf(error)}`, this.last?.notices);
    }
    this.indexing = null;
    this.finishIndex();
  }
}
