import { isAbsolute } from 'node:path';
import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { baseName, grouped, isInside, machineOf, pathKey } from '@vibe-replay/model';
import { type Host, statOf } from '@vibe-replay/platform';
import { realPlace } from '../links/repository.ts';
import { type Clone, type Clones, checkoutsIn, commitsIn, rewrittenIn } from './clones.ts';
import type { Clues, KnownCommit } from './clues.ts';
import { folderKey, isCatchAll, withParents, worktreeOf } from './folders.ts';
import { remoteKey } from './keys.ts';

function onlyOf(ids: (string | undefined)[]): string | undefined {
  const [only, other] = new Set(ids.filter(Boolean));
  return other ? undefined : only;
}

/** Gives sessions the ids of their repositories. Each step takes only those that stronger evidence has not placed. */
export class Placing {
  readonly ids = new Map<Listing, string>();
  /** The clone that holds each session's folder. */
  readonly onDisk = new Map<Listing, Clone>();
  private readonly byFolder: Map<string, Listing[]>;
  private clues = new Map<Listing, Clues>();
  /** The projects on this disk that have each commit. */
  private readonly holders = new Map<KnownCommit, Set<string>>();

  constructor(
    private readonly listings: Listing[],
    private readonly clones: Clones,
    private readonly host: Host,
  ) {
    this.byFolder = grouped(listings, folderKey);
  }

  get unplaced(): Listing[] {
    return this.listings.filter((listing) => !this.ids.has(listing));
  }

  private place(idOf: (listing: Listing) => string | undefined): void {
    const found = this.unplaced.map((listing) => [listing, idOf(listing)] as const);
    for (const [listing, id] of found) if (id) this.ids.set(listing, id);
  }

  /** What can be told without reading a session: git's own answer for its folder, and its recorded remote. */
  byDisk(): void {
    const gone: Listing[][] = [];
    for (const sessions of this.byFolder.values()) {
      const [first] = sessions;
      if (!first?.project || machineOf(first) || !isAbsolute(first.project)) continue;
      const clone = this.clones.at(first.project);
      if (clone) for (const listing of sessions) this.onDisk.set(listing, clone);
      else if (!statOf(first.project)) gone.push(sessions);
      // The repository may be one that no session ran in.
      else if (!isCatchAll(first.project))
        for (const inner of checkoutsIn(first.project).slice(0, 2)) this.clones.at(inner);
    }
    const worktrees = gone.length ? this.clones.worktrees() : [];
    for (const sessions of gone) {
      const { path } = realPlace(sessions[0]?.project ?? '');
      const [, clone] = worktrees.find(([folder]) => isInside(path, folder)) ?? [];
      if (clone) for (const listing of sessions) this.onDisk.set(listing, clone);
    }
    this.clones.joinCopies();
    this.place((listing) => {
      const clone = this.onDisk.get(listing);
      const remote = this.remoteOf(listing);
      // A folder may have held another project when the session ran.
      const isSame = !remote || clone?.remotes.includes(remote);
      return (isSame ? clone?.id : undefined) ?? this.cloneOfRemote(remote);
    });
  }

  /** Sessions that a repository itself keeps are its own. */
  byKeeper(kept: Listing[], keeper: Clone | null): void {
    const keys = new Set(kept.map(sessionKey));
    this.place((listing) => (keys.has(sessionKey(listing)) ? keeper?.id : undefined));
  }

  /** `asked` are the clones whose logs are searched for rewritten commits, which is too slow to do for all. */
  byClues(clues: Map<Listing, Clues>, asked: Clone[]): void {
    this.clues = clues;
    const made = [...clues.values()].flatMap((each) => [...each.made, ...each.madeElsewhere]);
    const all = [...made, ...[...clues.values()].flatMap(({ startedFrom }) => startedFrom)];
    for (const clone of this.clones.all)
      for (const commit of [...commitsIn(clone, all), ...(asked.includes(clone) ? rewrittenIn(clone, made) : [])])
        this.holders.set(commit, (this.holders.get(commit) ?? new Set<string>()).add(clone.id));

    this.place((listing) => this.cloneOfRemote(this.remoteOf(listing)) ?? this.holderOf(listing, 'made'));
    // The folder is the same and so is its history: only the remote's address has changed.
    this.place((listing) => {
      const id = this.onDisk.get(listing)?.id;
      return id === this.holderOf(listing, 'startedFrom') ? id : undefined;
    });
    this.byRemote();
    this.byNeighbours();
    this.place((listing) => this.holderOf(listing, 'startedFrom'));
    this.byNeighbours();
    this.byWorktreeLayout();
    // This says what the session worked on, but nothing about its folder.
    this.place((listing) => this.holderOf(listing, 'madeElsewhere'));
  }

  private remoteOf(listing: Listing): string | null {
    return (machineOf(listing) ? null : remoteKey(listing.remote)) ?? this.clues.get(listing)?.remote ?? null;
  }

  private cloneOfRemote(remote: string | null): string | undefined {
    if (!remote) return undefined;
    const ids = this.clones.all.filter(({ remotes }) => remotes.includes(remote)).map(({ id }) => id);
    return ids.includes(remote) ? remote : onlyOf(ids);
  }

  /** The project that has more of these commits than any other. */
  private holderOf(listing: Listing, kind: 'made' | 'madeElsewhere' | 'startedFrom'): string | undefined {
    const votes = (this.clues.get(listing)?.[kind] ?? []).flatMap((commit) => [...(this.holders.get(commit) ?? [])]);
    const [most, next] = [...grouped(votes, (id) => id).values()].sort((a, b) => b.length - a.length);
    return most?.length === next?.length ? undefined : most?.[0];
  }

  /** A remote is a project of its own, unless other sessions show it to be an earlier address of one on this disk. */
  private byRemote(): void {
    const byRemote = grouped(this.listings, (listing) => this.remoteOf(listing));
    const known = new Map([...byRemote].map(([remote, sessions]) => [remote, this.agreedBy(sessions)]));
    this.place((listing) => {
      const remote = this.remoteOf(listing);
      return remote ? (known.get(remote) ?? remote) : undefined;
    });
  }

  private agreedBy(sessions: Listing[]): string | undefined {
    return onlyOf(sessions.map((listing) => this.ids.get(listing)));
  }

  /** Sessions follow the others of their folder, or those of a checkout that their folder was in. */
  private byNeighbours(): void {
    const whole = new Map<string, { id: string; isCheckout: boolean }>();
    for (const [key, sessions] of this.byFolder) {
      const id = this.agreedBy(sessions);
      const folder = sessions[0]?.project;
      if (!id || !folder || isCatchAll(folder) || pathKey(folder) === pathKey(this.host.home)) continue;
      const isCheckout = sessions.some(
        (each) => this.onDisk.has(each) || remoteKey(each.remote) || this.clues.get(each)?.isCheckout,
      );
      if (isCheckout || !this.holdsOthers(key, folder, id)) whole.set(key, { id, isCheckout });
    }
    this.place((listing) => {
      const [own = '', ...above] = withParents(folderKey(listing));
      if (this.byFolder.get(own)?.some((each) => this.ids.has(each))) return whole.get(own)?.id;
      return above.map((key) => whole.get(key)).find((folder) => folder?.isCheckout)?.id;
    });
  }

  /** Whether a folder that is no checkout is the parent of more than this one project. */
  private holdsOthers(key: string, folder: string, id: string): boolean {
    if (isAbsolute(folder) && statOf(folder)) {
      const [only, other] = checkoutsIn(folder);
      if (other || (only && this.clones.at(only)?.id !== id)) return true;
    }
    return [...this.byFolder].some(
      ([inner, sessions]) => inner.startsWith(`${key}/`) && this.agreedBy(sessions) !== id,
    );
  }

  /** An assistant's worktree is named after the checkout that it was made from. That tells, if only one has the name. */
  private byWorktreeLayout(): void {
    const folders = [...this.byFolder].map(([key, sessions]) => ({ key, id: this.agreedBy(sessions) ?? key }));
    const roots = this.clones.all.map(({ root, id }) => ({ key: `\n${pathKey(root)}`, id }));
    const checkouts = grouped(
      [...folders, ...roots].filter(({ key }) => !worktreeOf(key)),
      ({ key }) => baseName(key),
    );
    this.place((listing) => {
      const worktree = worktreeOf(folderKey(listing));
      if (!worktree) return undefined;
      const namesakes = checkouts.get(worktree.name) ?? [];
      const id = onlyOf(namesakes.filter(({ key }) => key.startsWith(`${worktree.home}/`)).map((each) => each.id));
      // It was on commits which that clone lacks, or it would have been placed by them.
      const isRefuted = this.clues.get(listing)?.startedFrom.length && roots.some((root) => root.id === id);
      if (id && !isRefuted) return id;
      return namesakes.length > 1 ? undefined : `worktrees of ${worktree.name} in ${worktree.home}`;
    });
  }
}
