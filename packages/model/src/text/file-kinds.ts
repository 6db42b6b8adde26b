import { isInside, pathKey, relativePath } from './paths.ts';

const POSIX_TEMPORARY = /(?:\/private)?\/(?:tmp|var\/tmp|var\/folders(?:\/[^/]+\/[^/]+\/T)?|dev|proc|run(?!\/media))/;
const WINDOWS_TEMPORARY = /[a-z]:\/te?mp|.*\/(?:appdata\/local|windows)\/temp/;
/** A system's temporary folder, with the first name inside it. */
const TEMPORARY = new RegExp(`^(?:${POSIX_TEMPORARY.source}|${WINDOWS_TEMPORARY.source})(?:/[^/]+|$)`, 'i');

const temporaryFolderOf = (path: string): string | undefined =>
  TEMPORARY.exec(pathKey(path).replaceAll('\\', '/'))?.[0];

/** Whether a path is in the system's temporary folder. A project that lives there is not temporary. */
export const isTemporary = (path: string, project: string | null): boolean =>
  !!temporaryFolderOf(path) && !(project && isInside(path, project));

/** Whether a temporary file is surely no part of the work. A project in a temporary folder may have worktrees beside it. */
export function isScratch(path: string, project: string | null): boolean {
  const folder = temporaryFolderOf(path);
  if (!folder || (project && isInside(path, project))) return false;
  if (/\/claude[^/]*\/.*\/scratchpad\//.test(pathKey(path))) return true;
  return !!project && !isInside(project, folder);
}

/** Where assistants and people keep a repository's other checkouts. */
const WORKTREES = /^.*[/.-]worktrees\//;

/** A path from the project's folder, with forward slashes, or from a folder of worktrees. Null for one outside both. */
export function projectPath(path: string, project: string | null): string | null {
  const relative = relativePath(path, project).replaceAll('\\', '/').replace(WORKTREES, '');
  return project && /^(?:[/~]|[A-Za-z]:|\.\.\/)/.test(relative) ? null : relative;
}

/** Folders of installed packages, build output, reports and caches. */
const GENERATED = [
  /^(?:node_modules|vendor|deps|Pods|\.?venv.*|site-packages|__pycache__|.*\.egg-info|\.[nt]ox|\.m2|\.npm)$/,
  /^(?:dist(?:-\w+)?|[._]?builds?(?:-\w+)?|cmake-build-\w+|out|\.?output|target|obj|Debug|Release|DerivedData|_site)\*?$/,
  /^\.(?:next|nuxt|svelte-kit|astro|angular|vite|turbo|expo|gradle|terraform|dart_tool|wrangler|vscode-test)$/,
  /^(?:\.?coverage|htmlcov|\.nyc_output|logs?|test-?results|playwright-report|\.playwright(?:-\w+)?|storybook-static)$/i,
  /^(?:.*[._-])?(?:te?mp|caches?|scratch|scratchpad|generated)(?:[._*-].*)?$/i,
];

/** Whether a path, given from the project's folder, is in one that tools fill and can fill again. */
export const isGenerated = (path: string): boolean =>
  path.split(/[\\/]/).some((name) => GENERATED.some((pattern) => pattern.test(name)));
