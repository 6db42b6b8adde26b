import { join } from 'node:path';
import { type Catalogue, findSessions } from '@vibe-replay/catalogue';
import {
  applyFilters,
  type Filters,
  type Listing,
  NO_PROGRESS,
  noteOrigins,
  type Progress,
  projectFolder,
  readConfig,
  sessionKey,
} from '@vibe-replay/discovery';
import { hasCode, UsageError, UserError } from '@vibe-replay/model';
import { type Host, ownFiles, withLock } from '@vibe-replay/platform';
import type { OwnRules } from '@vibe-replay/privacy';
import { TOPICS } from './facts/topics.ts';
import { fileMatcher } from './file-filter.ts';
import { forgetOutdated } from './forget.ts';
import { Projects } from './projects/projects.ts';
import { readAll } from './reading/pool.ts';
import type { Depth, Report } from './reading/reader.ts';
import { compact } from './search/store/compact.ts';
import { SegmentList } from './search/store/segment-list.ts';
import { type Facts, Shelf, stampOfListing } from './shelf.ts';

export interface HistoryFilters extends Filters {
  /** Sessions that edited or read this file. */
  file?: string;
  topic?: string;
  /** A further test that a session must pass. */
  where?(listing: Listing): boolean;
}

export interface LibraryOptions {
  /** Only this assistant's files are looked at. */
  source?: string;
  /** All the sessions, if they have just been found. */
  catalogue?: Catalogue;
  progress?: Progress;
  /** A script that runs `reading/worker.ts`. */
  workerScript?: string;
  /** Hears of a session that could not be read, and of waiting for another process. */
  onNotice?(message: string, code?: 'session-left-out'): void;
}

const RECENT_MS = 6 * 3_600_000;

/** Every session as it was when this was opened. What is derived from one is cached until that session changes. */
export class Library {
  /** Newest first. */
  readonly listings: Listing[];
  private readonly shelf: Shelf;
  private readonly indexFolder: string;
  private readonly stamps = new Map<Listing, number>();
  private readonly known = new Map<string, Partial<Facts>>();
  /** Sessions that were read, or found unreadable, for the index since this was opened. */
  private readonly tried = new Set<string>();
  /** Why each session that could not be read failed, by its key. */
  readonly failed = new Map<string, string>();
  private readonly projectsByFolder = new Map<string, Promise<Projects>>();
  private list: SegmentList | undefined;
  private isIndexStuck = false;

  private constructor(
    readonly host: Host,
    readonly catalogue: Catalogue,
    /** The user's own masking rules, which every cached quotation follows. */
    readonly rules: OwnRules,
    private readonly options: LibraryOptions,
  ) {
    this.listings = catalogue.listings;
    this.shelf = new Shelf(join(ownFiles(host).cache, 'facts'));
    this.indexFolder = join(ownFiles(host).cache, 'index');
  }

  static async open(host: Host, options: LibraryOptions = {}): Promise<Library> {
    const { redact } = await readConfig(host);
    const catalogue = options.catalogue ?? (await findSessions(host, { source: options.source }, options.progress));
    await forgetOutdated(host, options.source ? undefined : catalogue.listings);
    return new Library(host, catalogue, redact, options);
  }

  private stampOf(listing: Listing): number {
    const stamp = this.stamps.get(listing) ?? stampOfListing(listing, this.rules);
    this.stamps.set(listing, stamp);
    return stamp;
  }

  private read(
    listings: Listing[],
    depth: Depth,
    { list, label }: { list?: SegmentList; label?: string },
  ): Promise<void> {
    const { progress = NO_PROGRESS, workerScript, onNotice } = this.options;
    const onReport = (report: Report): void => {
      if (report.key === undefined) {
        // Saved as it goes, so that an interrupted run has not worked in vain.
        list?.add(report.additions);
        list?.save();
      } else if (report.failure !== undefined) {
        this.failed.set(report.key, report.failure);
        onNotice?.(`Session ${report.key} is left out. ${report.failure}`, 'session-left-out');
      } else {
        this.shelf.put(report.key, report.stamp, report.facts);
        if (depth !== 'text') this.known.set(report.key, report.facts);
      }
    };
    noteOrigins(
      this.host,
      listings.map((listing) => [listing, { id: sessionKey(listing), stamp: this.stampOf(listing) }]),
    );
    return readAll(listings, {
      host: this.host,
      rules: this.rules,
      progress,
      label,
      workerScript,
      depth,
      indexFolder: this.indexFolder,
      onReport,
    });
  }

  /** One fact of each of these sessions, in their order. Those that cannot be read are left out. */
  async facts<Kind extends keyof Facts>(kind: Kind, listings: Listing[]): Promise<Map<Listing, Facts[Kind]>> {
    const get = (listing: Listing): Facts[Kind] | undefined => {
      const key = sessionKey(listing);
      const known = this.known.get(key) ?? {};
      known[kind] ??= this.shelf.get(kind, key, this.stampOf(listing));
      this.known.set(key, known);
      return known[kind] as Facts[Kind] | undefined;
    };
    const missing = listings.filter((listing) => !get(listing) && !this.failed.has(sessionKey(listing)));
    // Clues come from a light reading of sessions that may be any project's. Only the chosen ones are then read in full.
    const label = kind === 'clues' ? 'Matching sessions to repositories' : undefined;
    if (missing.length) await this.read(missing, kind === 'ledger' || kind === 'clues' ? 'ledger' : 'facts', { label });
    return new Map(
      listings.flatMap((listing) => [get(listing)].flatMap((fact) => (fact ? [[listing, fact] as const] : []))),
    );
  }

  /** Which sessions are one project. The repositories of this folder and of the working directory count as evidence. */
  projects(folder = this.host.cwd): Promise<Projects> {
    const find = async (): Promise<Projects> => {
      // One assistant's sessions can show where another's belong.
      const catalogue = this.options.source ? await findSessions(this.host) : this.catalogue;
      return Projects.find(catalogue, this.host, [folder, this.host.cwd], (some) => this.facts('clues', some));
    };
    const projects = this.projectsByFolder.get(folder) ?? find();
    this.projectsByFolder.set(folder, projects);
    return projects;
  }

  /** The projects as they are seen from the folder that a filter names. A project's name is taken as it was given out. */
  projectsFor({ project = '', isExactProject }: Filters): Promise<Projects> {
    return this.projects((!isExactProject && projectFolder(project, this.host)) || undefined);
  }

  private async passing(filters: Filters): Promise<Listing[]> {
    const { project, isExactProject } = filters;
    if (!project || !(isExactProject || projectFolder(project, this.host)))
      return applyFilters(this.listings, filters, this.host);
    const isMeant = (await this.projectsFor(filters)).matcher(filters);
    return applyFilters(this.listings.filter(isMeant), { ...filters, project: undefined }, this.host);
  }

  /** The sessions that pass the filters, newest first. `willSearch` saves reading a session once for each purpose. */
  async select(
    { file, topic, limit, where = () => true, ...filters }: HistoryFilters,
    willSearch = false,
  ): Promise<Listing[]> {
    const listings = (await this.passing(filters)).filter(where);
    if (file === undefined && topic === undefined) return listings.slice(0, limit);
    const wanted = topic?.toLowerCase();
    if (wanted !== undefined && !TOPICS.includes(wanted))
      throw new UsageError(`"${topic}" is not a topic. Use one of: ${TOPICS.join(', ')}.`);
    if (willSearch) await this.index(listings);
    const isFile = fileMatcher(file ?? '', this.host);
    return [...(await this.facts('digest', listings))]
      .filter(
        ([, { topics, edited, read }]) =>
          (!wanted || topics.includes(wanted)) && (!file || edited.some(isFile) || read.some(isFile)),
      )
      .map(([listing]) => listing)
      .slice(0, limit);
  }

  /** The search index, with these sessions up to date in it. */
  async index(listings: Listing[]): Promise<SegmentList> {
    const staleIn = ({ sessions }: SegmentList): Listing[] =>
      listings.filter((listing) => {
        const key = sessionKey(listing);
        return (
          !this.failed.has(key) &&
          sessions[key]?.stamp !== this.stampOf(listing) &&
          !(sessions[key] && this.tried.has(key))
        );
      });
    if (!this.list?.isCurrent()) this.list = new SegmentList(this.indexFolder);
    if (this.isIndexStuck || !staleIn(this.list).length) return this.list;
    const update = async (): Promise<SegmentList> => {
      const list = new SegmentList(this.indexFolder);
      const stale = staleIn(list);
      // A change to a session has its segment written again, so those still in use are kept out of the large ones.
      const isRecent = ({ updatedAt }: Listing): boolean => Date.parse(updatedAt ?? '') > this.host.now() - RECENT_MS;
      for (const group of [stale.filter((listing) => !isRecent(listing)), stale.filter(isRecent)])
        if (group.length) await this.read(group, 'text', { list });
      for (const listing of stale) this.tried.add(sessionKey(listing));
      await compact(list);
      list.saveAndSweep();
      return list;
    };
    return withLock(join(this.indexFolder, 'lock'), update, () =>
      this.options.onNotice?.('Waiting for another vibe-replay to finish indexing.'),
    ).catch((error: unknown) => this.asItStands(error));
  }

  /** On a full or read-only disk, an index that is behind is better than none. */
  private asItStands(error: unknown): SegmentList {
    if (!hasCode(error, 'unwritable')) throw error;
    const list = new SegmentList(this.indexFolder);
    if (!Object.keys(list.sessions).length)
      throw new UserError(`${error.message}\nSearch needs an index. Make room for it, or make that folder writable.`);
    this.isIndexStuck = true;
    this.options.onNotice?.(`${error.message} What is not yet in the index is not searched.`);
    return list;
  }
}
