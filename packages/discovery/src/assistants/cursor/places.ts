import { basename, dirname, join } from 'node:path';
import { fields, parseJson, string } from '@vibe-replay/model';
import { entriesOf, isFile, isFolder, readSideJson, readText } from '@vibe-replay/platform';
import { flavourOf, local, type Place, placeOfUri } from '../../kit/places.ts';

/** The folders of a multi-root workspace. Where its file is out of reach, the folder that holds that file. */
function foldersOfWorkspace(file: Place | null): Place[] {
  if (!file) return [];
  const paths = flavourOf(file.project);
  const folder = paths.dirname(file.project);
  // The file may have comments, so its paths are picked out rather than parsed.
  const text = !file.remote && isFile(file.project) ? readText(file.project).replace(/^\s*\/\/.*/gm, '') : '';
  const listed = /"folders"\s*:\s*\[([^\]]*)/.exec(text)?.[1] ?? '';
  const roots = [...listed.matchAll(/"(path|uri)"\s*:\s*("(?:[^"\\]|\\.)*")/g)].flatMap(([, key, json]) => {
    const value = string(parseJson(json ?? '')) ?? '';
    return (key === 'uri' ? placeOfUri(value) : local(paths.resolve(folder, value))) ?? [];
  });
  // An unsaved workspace's file is among the editor's own, which says nothing of the project.
  return roots.length || !file.project.endsWith('.code-workspace')
    ? roots
    : [{ ...file, project: folder, guessed: true }];
}

/** The folders that a `workspaceStorage` entry stands for. None for a window without a folder. */
export function foldersOfStorage(storage: string): Place[] {
  const { folder, workspace } = readSideJson(join(storage, 'workspace.json'));
  return folder ? [placeOfUri(folder) ?? []].flat() : foldersOfWorkspace(placeOfUri(workspace));
}

export function foldersOfIdentifier(identifier: unknown): Place[] {
  const { uri, configPath } = fields(identifier);
  return uri ? [placeOfUri(uri) ?? []].flat() : foldersOfWorkspace(placeOfUri(configPath));
}

/** The name of a project's folder under `projects/`. It cannot be reversed, so known paths are slugged and compared. */
export const slugOf = (path: string): string =>
  path
    .replace(/[^A-Za-z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase();

export const hasNoFolder = (slug: string): boolean => /^(?:\d{13}|empty-window)$/.test(slug);

/** A folder on this disk that has this slug. Others may have it too, so it is a guess. */
export function guessFolder(slug: string, from: string): string | null {
  for (const path of entriesOf(from)) {
    const reached = slugOf(path);
    if (!slugOf(basename(path)) || !`${slug}-`.startsWith(`${reached}-`) || !isFolder(path)) continue;
    const found = reached === slug ? path : guessFolder(slug, path);
    if (found) return found;
  }
  return null;
}

export const diskRootOf = (path: string): string => (dirname(path) === path ? path : diskRootOf(dirname(path)));
