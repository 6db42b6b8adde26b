import { basename, dirname, join, posix, win32 } from 'node:path';
import { fields, isInside, parseJson, string } from '@vibe-replay/model';
import { entriesOf, readSideJson, readText, statOf } from '../../files.ts';

/** A folder, which need not exist on this machine. */
export interface Place {
  project: string;
  remote: string | null;
  /** Inferred rather than recorded. */
  guessed?: boolean;
}

export const local = (project: string): Place => ({ project, remote: null });

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** `ssh-remote+box`, `wsl+Ubuntu`, or a kind and then JSON in hex. */
function remoteName(authority: string): string {
  const [kind = '', ...rest] = decoded(authority).split('+');
  const name = rest.join('+');
  const details = /^(?:[0-9a-f]{2}){8,}(?:@|$)/i.test(name)
    ? fields(parseJson(Buffer.from(name, 'hex').toString()))
    : null;
  const host = details ? (string(details.hostName ?? details.containerName) ?? '') : name;
  return `${kind.replace(/-remote$/, '')} ${host}`.trim();
}

/** A URI, as text or as the editor's object, or a plain path. */
export function placeOfUri(uri: unknown): Place | null {
  const parts = fields(uri);
  const text = string(uri) ?? string(parts.external);
  if (text && /^(?:\/|[A-Za-z]:[\\/]|\\\\)/.test(text)) return local(text);
  const match = /^([\w-]+):\/\/([^/]*)(.*)$/.exec(text ?? '');
  const scheme = match?.[1] ?? string(parts.scheme) ?? 'file';
  const authority = match?.[2] ?? string(parts.authority) ?? '';
  const path = match ? decoded(match[3] ?? '') : string(parts.path ?? parts.fsPath ?? parts._fsPath);
  if (!path) return null;
  const project = /^\/?[A-Za-z]:[\\/]/.test(path) ? win32.normalize(path.replace(/^\//, '')) : path;
  if (scheme !== 'file') return { project, remote: remoteName(authority || scheme) };
  const [, distribution, inside] = /^wsl(?:\.localhost|\$)$/i.test(decoded(authority))
    ? (/^\/([^/]+)(.*)/.exec(path) ?? [])
    : [];
  if (distribution) return { project: inside || '/', remote: `wsl ${distribution}` };
  return local(authority ? `\\\\${authority}${path.replaceAll('/', '\\')}` : project);
}

const flavourOf = (path: string): typeof posix => (path.startsWith('/') ? posix : win32);

export const isAbsolute = (path: string): boolean => /^(?:\/|[A-Za-z]:[\\/]|\\\\)/.test(path);

/** Despite their names, Cursor's "relative" paths are often absolute. */
export const resolveIn = (project: string | null, path: string): string =>
  !path || isAbsolute(path) || !project ? path : flavourOf(project).join(project, path);

/** The folders of a multi-root workspace. Where its file is out of reach, the folder that holds that file. */
export function foldersOfWorkspace(file: Place | null): Place[] {
  if (!file) return [];
  const paths = flavourOf(file.project);
  const folder = paths.dirname(file.project);
  // The file may have comments, so its paths are picked out rather than parsed.
  const text = !file.remote && statOf(file.project)?.isFile() ? readText(file.project).replace(/^\s*\/\/.*/gm, '') : '';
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

/** The folder that holds most of these paths; the first where none does. */
export function busiest(folders: Place[], paths: string[]): Place | undefined {
  const held = (folder: Place): number => paths.filter((path) => isInside(path, folder.project)).length;
  return folders.toSorted((a, b) => held(b) - held(a))[0];
}

export function ancestorsOf(path: string): string[] {
  const parent = flavourOf(path).dirname(path);
  return parent === path ? [] : [path, ...ancestorsOf(parent)];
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
    if (!slugOf(basename(path)) || !`${slug}-`.startsWith(`${reached}-`) || !statOf(path)?.isDirectory()) continue;
    const found = reached === slug ? path : guessFolder(slug, path);
    if (found) return found;
  }
  return null;
}

export const diskRootOf = (path: string): string => (dirname(path) === path ? path : diskRootOf(dirname(path)));
