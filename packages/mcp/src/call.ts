import { onlyMatch } from '@vibe-replay/core/choose';
import {
  applyFilters,
  type Listing,
  matchesProject,
  parseFilters,
  parsePeriod,
  projectFolder,
} from '@vibe-replay/discovery';
import { type Digest, fileMatcher, type HistoryFilters, Library, type LibraryOptions } from '@vibe-replay/history';
import { type Fields, messageOf, UsageError, UserError } from '@vibe-replay/model';
import { expandHome, type Host, statOf } from '@vibe-replay/platform';
import { type Disclosed, maskValue } from '@vibe-replay/privacy';
import type { History } from './history.ts';

/** Clients give up after a minute, some after half of one. */
const PATIENCE_MS = 20_000;
const MOST_NAMED = 5;

export interface Scope {
  source?: string;
  projectPath?: string;
  startDate?: string;
  endDate?: string;
  timeRange?: string;
}

export type Index = Awaited<ReturnType<Library['index']>>;

/** One tool call's view of the sessions. Each call looks afresh, so it sees those that are new or have grown. */
export class Call {
  readonly host: Host;

  private constructor(
    readonly history: History,
    readonly library: Library,
    /** The session that is asking. */
    readonly current: Listing | undefined,
    private readonly deadline: number,
    private readonly notices: string[],
  ) {
    this.host = library.host;
  }

  static async open(history: History, meta: Fields): Promise<Call> {
    const { host, workerScript, patienceMs = PATIENCE_MS } = history.options;
    const deadline = performance.now() + patienceMs;
    const notices: string[] = [];
    const onNotice: LibraryOptions['onNotice'] = (message, code) => {
      history.notify(message);
      if (code === 'session-left-out') notices.push(message);
    };
    const library = await Library.open(host, { workerScript, onNotice, progress: history.progress() });
    return new Call(history, library, await history.callerAmong(library.listings, meta), deadline, notices);
  }

  /** A whole session, as a model may see it. */
  session(listing: Listing): Promise<Disclosed> {
    return this.history.lastSession.get(listing, this.host);
  }

  get isOverdue(): boolean {
    return performance.now() > this.deadline;
  }

  /** Why an answer may be incomplete. */
  warnings(): { warnings?: string[] } {
    const { bySource, archive } = this.library.catalogue;
    const skipped = [archive, ...bySource].flatMap((found) => found.skipped).filter(({ failed }) => failed);
    const all = [...skipped.map(({ path, reason }) => `Cannot read ${path}: ${reason}.`), ...this.notices];
    return all.length ? { warnings: all.slice(0, MOST_NAMED) } : {};
  }

  /** An empty string is how some models leave a parameter out. */
  filtersOf({ source, projectPath, startDate, endDate, timeRange }: Scope): HistoryFilters {
    const dates = timeRange ? {} : { since: startDate || undefined, until: endDate || undefined };
    const project = projectPath && expandHome(projectPath, this.host);
    const filters = parseFilters({ source: source || undefined, project, ...dates }, this.host);
    if (timeRange) {
      const { start, end } = parsePeriod(timeRange, this.host.now());
      // "7d" is an instant, and as a range it can only mean since then.
      Object.assign(filters, { since: start, until: end - start > 1 ? end : undefined });
    }
    if ((filters.since ?? 0) >= (filters.until ?? Number.POSITIVE_INFINITY))
      throw new UsageError('startDate is after endDate.');
    return project ? { ...filters, where: this.showsProject(project) } : filters;
  }

  /** Paths as a reply shows them. Patterns are tried on these, so that a match cannot confirm a masked name. */
  shown(paths: string[]): string[] {
    return maskValue(paths, this.library.rules);
  }

  /** Whether a session's project still fits `wanted` once it is masked. */
  private showsProject(wanted: string): (listing: Listing) => boolean {
    const folder = projectFolder(wanted, this.host);
    if (folder) {
      // A folder that is not on this disk may be a guess at a masked name.
      const isAllowed = !!statOf(folder) || this.shown([folder])[0] === folder;
      return () => isAllowed;
    }
    const projects = [...new Set(this.library.listings.map(({ project }) => project ?? ''))];
    const shown = this.shown(projects);
    const fitting = new Set(projects.filter((_, index) => matchesProject(shown[index] ?? null, wanted, this.host)));
    return ({ project }) => fitting.has(project ?? '');
  }

  /** A test for a file's name or pattern. One that is not on this disk may be a guess, so it must fit the masked path too. */
  fileTest(wanted: string, isOnDisk: boolean): (path: string) => boolean {
    const fits = fileMatcher(wanted, this.host);
    return (path) => fits(path) && (isOnDisk || this.shown([path]).some(fits));
  }

  /** Newest first. */
  async select(scope: Scope): Promise<Listing[]> {
    return this.library.select(this.filtersOf(scope));
  }

  named(wanted: string, source?: string): Listing {
    const listings = applyFilters(this.library.listings, this.filtersOf({ source }), this.host);
    const match =
      wanted.toLowerCase() === 'latest'
        ? listings.find((listing) => listing !== this.current)
        : onlyMatch(listings, wanted);
    if (match) return match;
    throw new UserError(`There is no conversation "${wanted}". list_conversations and search_conversations give ids.`);
  }

  /** The index, with these sessions in it. If that takes too long the call fails, and the indexing goes on. */
  indexed(listings: Listing[]): Promise<Index> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        const { percentIndexed } = this.history;
        const share = percentIndexed === null ? '' : ` (${percentIndexed}% done)`;
        reject(
          new UserError(
            `The history is still being indexed${share}. That goes on in the background: make the same call again. ` +
              'get_conversation and read_steps work meanwhile.',
          ),
        );
      };
      const timer = setTimeout(giveUp, Math.max(0, this.deadline - performance.now()));
      const fail = (error: unknown): void => {
        this.history.notify(messageOf(error));
        reject(error);
      };
      this.library
        .index(listings)
        .then(resolve, fail)
        .finally(() => clearTimeout(timer));
    });
  }

  /**
   * Indexes these sessions, which also caches their facts, so that each is read once.
   * The session that is asking is left out: it grows with every call, and would be indexed again each time.
   */
  async prepare(listings = this.library.listings): Promise<void> {
    await this.indexed(listings.filter((listing) => listing !== this.current));
  }

  digests(listings: Listing[]): Promise<Map<Listing, Digest>> {
    return this.library.facts('digest', listings);
  }
}
