import type { Catalogue } from '@vibe-replay/catalogue';
import { type Filters, type Listing, matchesProject, projectFolder, sessionKey } from '@vibe-replay/discovery';
import { grouped, machineOf, pathKey } from '@vibe-replay/model';
import { type Host, statOf } from '@vibe-replay/platform';
import { realPlace } from '../links/repository.ts';
import { Clones, checkoutOf } from './clones.ts';
import type { Clues } from './clues.ts';
import { folderKey, worktreeOf } from './folders.ts';
import { Placing } from './placing.ts';

/** A repository with all its clones and worktrees, or a folder of which nothing more is known. */
export interface Project {
  /** Its main folder. No two projects have the same name. */
  name: string;
  /** False where only the folder holds its sessions together. */
  isRepository: boolean;
  sessions: Listing[];
}

/** The folders that could name a project: where it is on this disk, then where most of its sessions ran. */
function foldersOf(sessions: Listing[], { onDisk }: Placing, id: string): string[] {
  const roots = sessions.flatMap((listing) => (onDisk.get(listing)?.id === id && onDisk.get(listing)?.root) || []);
  const commonestFirst = (folders: string[]): string[] =>
    [...grouped(folders, pathKey).values()].sort((a, b) => b.length - a.length).flatMap(([folder]) => folder ?? []);
  const recorded = commonestFirst(sessions.flatMap(({ project }) => project ?? []));
  const isWorktree = (folder: string): number => Number(!!worktreeOf(pathKey(folder)));
  return [...commonestFirst(roots), ...recorded.sort((a, b) => isWorktree(a) - isWorktree(b))];
}

/** Which sessions belong to one project. Every command, the dashboard and MCP go by this. */
export class Projects {
  private readonly byId = new Map<string, Project>();
  private readonly bySession = new Map<string, Project>();

  private constructor(
    private readonly host: Host,
    private readonly clones: Clones,
  ) {}

  /**
   * `folders` may hold repositories in which no session ran, such as a fresh clone. `readClues` is asked only about
   * sessions that neither their folder nor their recorded remote places.
   */
  static async find(
    { listings, roots }: Catalogue,
    host: Host,
    folders: string[],
    readClues: (listings: Listing[]) => Promise<Map<Listing, Clues>>,
  ): Promise<Projects> {
    const clones = new Clones(host);
    const asked = folders.flatMap((folder) => clones.at(folder) ?? []);
    const placing = new Placing(listings, clones, host);
    placing.byDisk();
    // Checkpoints are those of the working directory's repository.
    const kept = roots.flatMap((root) => (root.kind === 'checkpoints' ? root.listings : []));
    placing.byKeeper(kept, clones.at(host.cwd));
    placing.byClues(await readClues(placing.unplaced), asked);

    const projects = new Projects(host, clones);
    const groups = grouped(listings, (listing) => placing.ids.get(listing) ?? (listing.project && folderKey(listing)));
    const taken = new Set<string>();
    // A folder's name goes first to the clone that is in it, and then to the sessions that have nothing but the folder.
    const rank = ([id, sessions]: [string | null, Listing[]]): number =>
      sessions.some((listing) => placing.onDisk.get(listing)?.id === id)
        ? 0
        : sessions.every((listing) => placing.ids.has(listing))
          ? 2
          : 1;
    for (const [id, sessions] of [...groups].sort((a, b) => rank(a) - rank(b))) {
      if (!id) continue;
      const own = foldersOf(sessions, placing, id);
      const tops = clones.all.filter((clone) => clone.id === id).map(({ root }) => root);
      const name =
        [...own, ...tops].find((folder) => !taken.has(pathKey(folder))) ??
        `${own[0] ?? ''} (${machineOf(sessions[0] ?? {}) ?? (id.startsWith('\n') ? 'local' : id)})`.trim();
      taken.add(pathKey(name));
      const isRepository = tops.length > 0 || !/\n/.test(id);
      const project = { name, isRepository, sessions };
      projects.byId.set(id, project);
      for (const listing of sessions) projects.bySession.set(sessionKey(listing), project);
    }
    return projects;
  }

  get all(): Project[] {
    return [...this.byId.values()];
  }

  of(listing: Listing): Project | undefined {
    return this.bySession.get(sessionKey(listing));
  }

  /** The project of the repository that holds a folder, which must be one of those given to `find`. */
  at(folder: string): Project | undefined {
    return this.byId.get(this.clones.at(folder)?.id ?? '');
  }

  /** The project that a folder stands for: the top of a checkout, or a folder of it that is gone. */
  private meantBy(folder: string): Project | undefined {
    if (statOf(folder)) return checkoutOf(folder, this.host) === realPlace(folder).path ? this.at(folder) : undefined;
    const isIt = (path: string | null): boolean => pathKey(path ?? '') === pathKey(folder);
    return this.all.find(({ name }) => isIt(name));
  }

  /** A test for `--project`: the sessions in that folder, and if it is a project's own, all the others of that project. */
  matcher({ project: wanted = '', isExactProject }: Filters): (listing: Listing) => boolean {
    const named = isExactProject && this.all.find(({ name }) => name === wanted);
    if (named) return (listing) => this.of(listing) === named;
    const folder = projectFolder(wanted, this.host);
    const meant = folder && this.meantBy(folder);
    return (listing) => matchesProject(listing.project, wanted, this.host) || (!!meant && this.of(listing) === meant);
  }
}
