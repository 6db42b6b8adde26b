const isWindowsPath = (path: string): boolean => /^(?:[A-Za-z]:[\\/]|\\\\)/.test(path);

const withSlashes = (path: string): string => path.replaceAll('\\', '/');

/** A form in which two spellings of one path are equal. Windows paths compare without case. */
export function pathKey(path: string): string {
  // Most paths are their own key.
  if (path[0] === '/' && !path.endsWith('/')) return path;
  // Below a masked home only the slashes show Windows, and its other spelling, `~/`, must keep its case.
  const spelled = path.startsWith('~\\') ? withSlashes(path) : path;
  const key = isWindowsPath(path) ? withSlashes(path).toLowerCase() : spelled;
  return key.endsWith('/') ? key.replace(/(?<=.)\/$/, '') : key;
}

export const baseName = (path: string): string => withSlashes(path).split('/').findLast(Boolean) ?? path;

/** The repository that a path belongs to, for the worktrees that assistants make inside it. */
export const withoutWorktree = (path: string): string => path.replace(/[\\/]\.claude[\\/]worktrees[\\/].*$/, '');

export function isInside(path: string, folder: string): boolean {
  const key = pathKey(path);
  const start = pathKey(folder);
  return key.startsWith(start) && (key.length === start.length || key[start.length] === '/');
}

export function relativePath(path: string, project: string | null): string {
  if (!project) return path;
  const root = withSlashes(project).replace(/\/$/, '');
  const inside = isInside(path, project) || withSlashes(path).startsWith(`${root}/`);
  return inside ? withSlashes(path).slice(root.length + 1) || '.' : path;
}
