import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { type Fields, fields, formatBytes, messageOf, parseJson, UserError } from '@vibe-replay/model';

export const MAX_FILE_BYTES = 2_000_000_000;
/** Just under the longest string that Node makes. */
export const MAX_TEXT_BYTES = 500_000_000;

const decoder = new TextDecoder();

export const decode = (bytes: Uint8Array): string => decoder.decode(bytes);

export function readText(path: string): string {
  refuseOversized(path, MAX_TEXT_BYTES);
  return decode(readFileSync(path));
}

/** The system's own words for a failure, such as "permission denied", without the call and path. */
export function causeOf(error: unknown): string {
  const { errno } = fields(error);
  return (typeof errno === 'number' && getSystemErrorMap().get(errno)?.[1]) || messageOf(error).replace(/\.$/, '');
}

/** A file that cannot be read, as opposed to one that holds nothing. */
export class Unreadable extends UserError {
  constructor(
    path: string,
    readonly reason: string,
  ) {
    super(`Cannot read ${path}: ${reason}.`);
  }
}

/** Why a file could not be read, for a message that names the file itself. */
export const reasonOf = (error: unknown): string => (error instanceof Unreadable ? error.reason : causeOf(error));

export const isMissing = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(String(fields(error).code));

/** Whether anything has this name, even a link that leads nowhere. */
export const isTaken = (path: string): boolean => !!lstatSync(path, { throwIfNoEntry: false });

/** Follows links. Null where nothing can be reached. */
export function statOf(path: string): Stats | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

export const isFile = (path: string): boolean => statOf(path)?.isFile() ?? false;

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;

/** Sees through symbolic and hard links. */
export function isSameFile(a: string, b: string): boolean {
  const first = statOf(a);
  const second = statOf(b);
  return !!first && first.ino === second?.ino && first.dev === second.dev;
}

/** Changes whenever the file does. */
export function stampOf(path: string): string {
  const stat = statOf(path);
  return stat ? `${stat.size}:${stat.mtimeMs}` : '';
}

export function refuseOversized(path: string, limit = MAX_FILE_BYTES): void {
  const { size } = statSync(path);
  if (size > limit) throw new UserError(`${path} is ${formatBytes(size)}, over the limit of ${formatBytes(limit)}.`);
}

/** Up to `length` bytes of an open file. */
export function readAt(file: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
}

export function readHead(path: string, length: number): Buffer {
  const file = openSync(path, 'r');
  try {
    return readAt(file, 0, length);
  } finally {
    closeSync(file);
  }
}

/** The start of a file that is only being glanced at, or nothing if it cannot be read. */
export function headOf(path: string | undefined, length = 64 * 1024): string {
  try {
    return path && isFile(path) ? decode(readHead(path, length)) : '';
  } catch {
    return '';
  }
}

/** The text of an optional side file; empty if it is missing or cannot be read. */
export function sideText(path: string): string {
  try {
    return isFile(path) ? readText(path) : '';
  } catch {
    return '';
  }
}

/** The object in such a file; empty also if it is damaged. */
export const readSideJson = (path: string): Fields => fields(parseJson(sideText(path)));

export type OnUnreadable = (path: string, cause: string) => void;

/** The paths in a folder, sorted. A folder that does not exist is empty. */
export function entriesOf(folder: string, onUnreadable?: OnUnreadable): string[] {
  try {
    return readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
  } catch (error) {
    if (!isMissing(error)) onUnreadable?.(folder, causeOf(error));
    return [];
  }
}

/** Every file below a folder. Links are followed, each folder once. */
export function filesBelow(folder: string, onUnreadable?: OnUnreadable, seen = new Set<string>()): string[] {
  if (!isFolder(folder)) return [];
  const real = realpathSync(folder);
  if (seen.has(real)) return [];
  seen.add(real);
  return entriesOf(folder, onUnreadable).flatMap((path) =>
    isFile(path) ? [path] : filesBelow(path, onUnreadable, seen),
  );
}
