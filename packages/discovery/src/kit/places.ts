/** Paths and URIs as sessions record them, which may be those of another system. */

import { posix, win32 } from 'node:path';
import { fields, isInside, parseJson, string } from '@vibe-replay/model';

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
  if (text && isAbsolute(text)) return local(text);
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

/** The path or URI in a field, as a path. */
export const pathOfUri = (uri: unknown): string => placeOfUri(uri)?.project ?? string(uri) ?? '';

/** The rules of the system that a path was written on. */
export const flavourOf = (path: string): typeof posix => (path.startsWith('/') ? posix : win32);

export const isAbsolute = (path: string): boolean => /^(?:\/|[A-Za-z]:[\\/]|\\\\)/.test(path);

export const resolveIn = (project: string | null, path: string): string =>
  !path || isAbsolute(path) || !project ? path : flavourOf(project).join(project, path);

/** The folder that holds most of these paths; the first where none does. */
export function busiest(folders: Place[], paths: string[]): Place | undefined {
  const held = (folder: Place): number => paths.filter((path) => isInside(path, folder.project)).length;
  return folders.toSorted((a, b) => held(b) - held(a))[0];
}

export function ancestorsOf(path: string): string[] {
  const parent = flavourOf(path).dirname(path);
  return parent === path ? [] : [path, ...ancestorsOf(parent)];
}
