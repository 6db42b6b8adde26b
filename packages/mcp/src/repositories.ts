import { dirname, isAbsolute, resolve } from 'node:path';
import type { Listing } from '@vibe-replay/discovery';
import { ManualLinks, Repository } from '@vibe-replay/history/links';
import { plural, UsageError, UserError } from '@vibe-replay/model';
import { expandHome, isFolder } from '@vibe-replay/platform';
import type { Call } from './call.ts';

const MOST_EDITED_FOLDERS = 20;

const existing = (paths: (string | null | undefined)[]): string[] =>
  [...new Set(paths)].flatMap((path) => (path && isAbsolute(path) && isFolder(path) ? path : []));

/** Clients start a server in the project, the home or anywhere, so its own folder is only the first guess. */
export const ownFolders = ({ host, current }: Call): string[] =>
  existing([host.cwd, host.env.CLAUDE_PROJECT_DIR, current?.project]);

/** The folder that `projectPath` is, else the projects that it names. */
export async function foldersCalled(call: Call, projectPath: string): Promise<string[]> {
  const isPath = /^\.|[\\/]/.test(projectPath);
  const path = resolve(call.host.cwd, expandHome(projectPath, call.host));
  const folders = existing([
    isPath ? path : null,
    ...(await call.select({ projectPath })).map(({ project }) => project),
  ]);
  if (folders.length) return folders;
  if (isFolder(path)) return [path];
  throw new UserError(
    `No project "${projectPath}" is on this disk. Give the repository's absolute path as projectPath.`,
  );
}

/** The nearest folder that is still there. */
export function folderAbove(path: string): string {
  const parent = dirname(path);
  return parent === path || isFolder(parent) ? parent : folderAbove(parent);
}

/** Where sessions ran, newest first, and where the user has linked them. */
export async function foldersOf(call: Call, listings: Listing[]): Promise<string[]> {
  const ids = new Set(listings.map(({ id }) => id));
  const links = (await new ManualLinks(call.host).all()).filter(({ sessionId }) => ids.has(sessionId));
  return existing([...listings.map(({ project }) => project), ...links.map(({ repository }) => repository)]);
}

/** A session can also run above its repository, or beside it. */
export async function foldersOfOne(call: Call, listing: Listing): Promise<string[]> {
  const edited = (await call.digests([listing])).get(listing)?.edited ?? [];
  return [
    ...(await foldersOf(call, [listing])),
    ...existing(edited.map((path) => dirname(path))).slice(0, MOST_EDITED_FOLDERS),
  ];
}

/** The repositories that these folders are in, each once with all its worktrees. */
export function repositoriesAt({ host }: Call, folders: string[], most = Number.POSITIVE_INFINITY): Repository[] {
  const found = new Map<string, Repository>();
  for (const folder of new Set(folders)) {
    const repository = found.size < most && Repository.find(host, folder);
    if (repository && !found.has(repository.commonDir)) found.set(repository.commonDir, repository);
  }
  return [...found.values()];
}

export const noRepository = (): UserError =>
  new UserError("No git repository was found for this. Give the repository's absolute path as projectPath.");

interface Question<Found> {
  /** A revision or a path, as it was given. */
  text: string;
  projectPath?: string;
  /** Tried after the server's own folder, before all other projects. */
  likely?: string[];
  /** Throws a `UserError` if it is not there. */
  attempt(repository: Repository, folder: string): Found;
}

/** Finds what a commit or path means. A name such as `HEAD` that fits several unrelated projects is refused. */
export async function locate<Found>(
  call: Call,
  { text, projectPath, likely = [], attempt }: Question<Found>,
): Promise<Found> {
  // Git would try these patterns on messages as they are, and so confirm a piece of a masked text.
  if (/(?:^|\.\.):\/|\^\{\//.test(text))
    throw new UsageError('A commit cannot be named by its message. Give its hash.');
  const complaints = new Map<string, UserError>();
  const tryIn = (folder: string): { repository: Repository; found: Found } | undefined => {
    const repository = Repository.find(call.host, folder);
    if (!repository) return;
    for (const each of new Set([folder, repository.root])) {
      try {
        return { repository, found: attempt(repository, each) };
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        complaints.set(repository.root, error);
      }
    }
  };
  const named = isAbsolute(text) ? [folderAbove(text)] : projectPath ? await foldersCalled(call, projectPath) : null;
  const first = named ? existing([projectPath]).filter(() => !isAbsolute(text)) : [...ownFolders(call), ...likely];
  for (const folder of first) {
    const hit = tryIn(folder);
    if (hit) return hit.found;
  }
  const hits = new Map<string, { repository: Repository; found: Found }>();
  for (const folder of named ?? (await foldersOf(call, call.library.listings))) {
    const hit = first.includes(folder) ? undefined : tryIn(folder);
    if (hit && /^[0-9a-f]{7,}$/i.test(text)) return hit.found;
    if (hit && !hits.has(hit.repository.commonDir)) hits.set(hit.repository.commonDir, hit);
  }
  const [only, other] = hits.values();
  if (only && !other) return only.found;
  const roots = [...hits.values()].map(({ repository }) => repository.root);
  if (only) throw new UserError(`"${text}" is in several repositories. Give one as projectPath: ${roots.join(', ')}`);
  const [complaint] = complaints.values();
  if (!complaint) throw noRepository();
  if (complaints.size === 1) throw complaint;
  throw new UserError(
    `${complaint.message} Nor was it found in ${plural(complaints.size - 1, 'other project')}. If it is elsewhere, give projectPath.`,
  );
}
