import { isInside, pathKey } from '../text/paths.ts';

/** A system's temporary folder, with the first name inside it. */
const TEMPORARY =
  /^(?:(?:\/private)?(?:\/tmp|\/var\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)|\/dev|\/proc|[a-z]:(?:\/windows|.*\/appdata\/local)?\/te?mp)\/[^/]+/;

/** Whether a file is a temporary one outside the project. A project can itself be in such a folder, beside its worktrees. */
export function isScratch(path: string, project: string | null): boolean {
  const key = pathKey(path);
  const folder = TEMPORARY.exec(key)?.[0];
  if (!folder || (project && isInside(path, project))) return false;
  if (/\/claude[^/]*\/.*\/scratchpad\//.test(key)) return true;
  return !!project && !isInside(project, folder);
}
