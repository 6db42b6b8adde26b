import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { ownArchives } from '@vibe-replay/archive';
import { isAssistantFile, isJsonExport, isReplayFile, SOURCES } from '@vibe-replay/discovery';
import { isInside } from '@vibe-replay/model';
import { entriesOf, folderFromEnv, type Host, isSameFile, ownFiles, statOf, xdgFolder } from '@vibe-replay/platform';

/** Files that their path gives away wherever they are: an editor's storage, MCP servers, and SQLite's side files. */
const ASSISTANT_PATHS = [
  /\/User\/(?:globalStorage\/|workspaceStorage\/|(?:settings|mcp)\.json$)/,
  /\/\.mcp\.json$/,
  /\.(?:vscdb|db|sqlite3?)-(?:wal|shm|journal)$/,
  ...SOURCES.flatMap((source) => source.ownFiles?.patterns ?? []),
];

function assistantPlaces(host: Host): string[] {
  return SOURCES.flatMap((source) => {
    const { inHome = [], inXdg = [], variables = [], others } = source.ownFiles ?? {};
    return [
      ...inHome.map((name) => join(host.home, name)),
      ...inXdg.flatMap((name) => [join(xdgFolder(host, 'CONFIG'), name), join(xdgFolder(host, 'DATA'), name)]),
      ...variables.flatMap((name) => folderFromEnv(host, name) ?? []),
      ...(others?.(host) ?? []),
      ...(source.sideFolders?.(host) ?? []),
    ];
  });
}

/** A path with its links resolved, as far as it exists. */
function realPath(path: string): string {
  if (statOf(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** Whether a file is one of these places or in one, under any of its names. */
function isIn(places: string[], names: string[]): boolean {
  // Assistants keep checkouts of the user's projects in their own folders.
  const holds = (place: string, name: string): boolean =>
    isInside(name, place) && relative(place, name).split(sep)[0] !== 'worktrees';
  return places.some((place) => {
    const files = [place, ...entriesOf(place)];
    return names.some(
      (name) => holds(place, name) || holds(realPath(place), name) || files.some((file) => isSameFile(file, name)),
    );
  });
}

/** Why no output may be written to this path, or null if it may. */
export async function whyProtected(path: string, host: Host): Promise<string | null> {
  const absolute = resolve(host.cwd, path);
  const names = [absolute, realPath(absolute)];
  const { config, data } = ownFiles(host);
  if (isIn([config, data], names)) return "it is among vibe-replay's own data";
  if (!statOf(absolute) || isReplayFile(absolute) || isJsonExport(absolute)) return null;
  if (isIn(ownArchives(host), names)) return 'it is in the archive';
  if (await isAssistantFile(realPath(absolute), host)) return "it holds an assistant's session or settings";
  const isKnown = names.some((name) => ASSISTANT_PATHS.some((pattern) => pattern.test(name.replaceAll(sep, '/'))));
  return isKnown || isIn(assistantPlaces(host), names) ? "it is one of an assistant's files" : null;
}
